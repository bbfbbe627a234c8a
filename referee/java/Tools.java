import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.Permission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.cassandra.tools.INodeProbeFactory;
import org.apache.cassandra.tools.NodeProbe;
import org.apache.cassandra.tools.NodeTool;
import org.apache.cassandra.tools.Output;
import org.apache.cassandra.tools.SSTableExport;
import org.apache.cassandra.tools.SSTableMetadataViewer;

/**
 * Runs Cassandra's own tools in one JVM, which saves seconds on every call.
 * Each request and each reply is a line of JSON.
 */
@SuppressWarnings("removal")
public final class Tools {
    private static final String LOOPBACK = "127.0.0.1";
    private static final long PATIENCE_NANOS = 60_000_000_000L;
    private static final List<String> STORAGE_POOLS =
        List.of("MemtableFlushWriter", "MemtablePostFlush", "CompactionExecutor", "NonPeriodicTasks");

    public static final class Request {
        public String tool;
        public int jmxPort;
        public String[] arguments;
    }

    public static void main(String[] unused) throws IOException {
        PrintStream replies = System.out;
        ObjectMapper json = new ObjectMapper();
        trapExit();
        Scanner requests = new Scanner(System.in, StandardCharsets.UTF_8);
        while (requests.hasNextLine()) {
            replies.println(json.writeValueAsString(answer(json.readValue(requests.nextLine(), Request.class))));
        }
        System.setSecurityManager(null);
        System.exit(0);
    }

    private static Map<String, Object> answer(Request request) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        // The SSTable tools close their output.
        PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8) {
            @Override
            public void close() {
                flush();
            }
        };
        System.setOut(out);
        System.setErr(out);
        int status;
        try {
            status = run(request, out);
        } catch (Exit exit) {
            status = exit.status;
        } catch (Exception error) {
            out.println(error);
            status = 1;
        }
        return Map.of("status", status, "printed", printed.toString(StandardCharsets.UTF_8));
    }

    private static int run(Request request, PrintStream out) throws Exception {
        switch (request.tool) {
            case "nodetool":
                return new NodeTool(probes(request.jmxPort), new Output(out, out)).execute(request.arguments);
            case "sstabledump":
                SSTableExport.main(request.arguments);
                return 0;
            case "sstablemetadata":
                SSTableMetadataViewer.main(request.arguments);
                return 0;
            case "settle":
                settle(Connection.to(request.jmxPort));
                return 0;
            case "lookForCompactions":
                Connection.to(request.jmxPort).aging().lookForCompactions();
                return 0;
            case "holdCompactions":
            case "releaseCompactions":
                Connection.to(request.jmxPort).aging().holdCompactions(request.tool.startsWith("hold"));
                return 0;
            default:
                throw new IllegalArgumentException("no tool " + request.tool);
        }
    }

    /** Connects to the given port on loopback, whatever host the tool's arguments name. */
    private static INodeProbeFactory probes(int jmxPort) {
        return new INodeProbeFactory() {
            @Override
            public NodeProbe create(String host, int port) throws IOException {
                return Connection.to(jmxPort);
            }

            @Override
            public NodeProbe create(String host, int port, String user, String password) throws IOException {
                return create(host, port);
            }
        };
    }

    /** Making one takes far longer than most commands, so each is kept while it works. */
    private static final class Connection extends NodeProbe {
        private static final Map<Integer, Connection> KEPT = new HashMap<>();

        private Connection(int jmxPort) throws IOException {
            super(LOOPBACK, jmxPort);
        }

        static Connection to(int jmxPort) throws IOException {
            if (!KEPT.containsKey(jmxPort) || !KEPT.get(jmxPort).works()) {
                KEPT.put(jmxPort, new Connection(jmxPort));
            }
            return KEPT.get(jmxPort);
        }

        private boolean works() {
            try {
                return !isFailed() && mbeanServerConn.isRegistered(new ObjectName(AgingMBean.NAME));
            } catch (IOException | JMException restarted) {
                return false;
            }
        }

        AgingMBean aging() throws JMException {
            return JMX.newMBeanProxy(mbeanServerConn, new ObjectName(AgingMBean.NAME), AgingMBean.class);
        }

        @Override
        public void close() {}
    }

    /** Returns once no flush, compaction or file deletion is under way. */
    private static void settle(NodeProbe probe) throws IOException, InterruptedException {
        // Work passes from pool to pool, so one look could miss it.
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (int idleLooks = 0; idleLooks < 2; Thread.sleep(1)) {
            if (System.nanoTime() > deadline) {
                throw new IOException("the node never came to rest");
            }
            idleLooks = STORAGE_POOLS.stream().allMatch(pool -> isIdle(probe, pool)) ? idleLooks + 1 : 0;
        }
    }

    private static boolean isIdle(NodeProbe probe, String pool) {
        List<String> gauges = pool.equals("NonPeriodicTasks") ? List.of("ActiveTasks") : List.of("PendingTasks", "ActiveTasks");
        return gauges.stream().map(gauge -> probe.getThreadPoolMetric("internal", pool, gauge)).allMatch(
            tasks -> !(tasks instanceof Number) || ((Number) tasks).intValue() == 0);
    }

    private static final class Exit extends SecurityException {
        private static final long serialVersionUID = 1;
        final int status;

        Exit(int status) {
            this.status = status;
        }
    }

    /** The SSTable tools end with System.exit. */
    private static void trapExit() {
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {}

            @Override
            public void checkPermission(Permission permission, Object context) {}

            @Override
            public void checkExit(int status) {
                throw new Exit(status);
            }
        });
    }
}
