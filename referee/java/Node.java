import java.io.IOException;

import org.apache.cassandra.service.CassandraDaemon;

/** A Cassandra node that cannot outlive the referee. A byte on standard input stops it cleanly. */
public final class Node {
    public static void main(String[] arguments) {
        new Thread(Node::awaitEnd).start();
        CassandraDaemon.main(arguments);
        Aging.install();
    }

    private static void awaitEnd() {
        try {
            if (System.in.read() >= 0) {
                System.exit(0);
            }
        } catch (IOException error) {
            error.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }
}
