import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

import org.apache.cassandra.utils.Clock;

/**
 * Cassandra's time of day, read from a file that the referee writes. It lets a script wait eleven
 * days. Timeouts and schedules use nanoTime, which stays real.
 */
public final class ScriptClock implements Clock {
    private final MappedByteBuffer millis;

    public ScriptClock() throws IOException {
        try (FileChannel file = FileChannel.open(Path.of(System.getProperty("referee.clock")))) {
            millis = file.map(FileChannel.MapMode.READ_ONLY, 0, Long.BYTES);
        }
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return millis.getLong(0);
    }
}
