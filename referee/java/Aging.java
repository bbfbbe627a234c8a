import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

import org.apache.cassandra.db.ColumnFamilyStore;
import org.apache.cassandra.db.compaction.CompactionManager;
import org.apache.cassandra.io.sstable.format.SSTableFormat;
import org.apache.cassandra.io.sstable.format.SSTableReader;
import org.apache.cassandra.notifications.INotification;
import org.apache.cassandra.notifications.SSTableAddedNotification;
import org.apache.cassandra.notifications.SSTableListChangedNotification;
import org.apache.cassandra.schema.Schema;
import org.apache.cassandra.schema.SchemaChangeListener;
import org.apache.cassandra.schema.SchemaConstants;
import org.apache.cassandra.schema.TableMetadata;
import org.apache.cassandra.utils.Clock;
import org.apache.cassandra.utils.MBeanWrapper;

/**
 * Makes SSTables age by the script's clock. Cassandra takes a file's age from the operating system,
 * by whose clock every file would look years old, and so due for a tombstone compaction.
 */
public final class Aging implements SchemaChangeListener, AgingMBean {
    private final Set<ColumnFamilyStore> watched = Collections.newSetFromMap(new WeakHashMap<>());

    static void install() {
        Aging aging = new Aging();
        Schema.instance.registerListener(aging);
        aging.watchNewTables();
        MBeanWrapper.instance.registerMBean(aging, NAME);
    }

    @Override
    public void lookForCompactions() {
        for (ColumnFamilyStore table : ColumnFamilyStore.all()) {
            if (!SchemaConstants.isSystemKeyspace(table.getKeyspaceName())) {
                CompactionManager.instance.submitBackground(table);
            }
        }
    }

    @Override
    public void holdCompactions(boolean held) {
        for (ColumnFamilyStore table : ColumnFamilyStore.all()) {
            if (held) {
                table.getCompactionStrategyManager().pause();
            } else {
                table.getCompactionStrategyManager().resume();
            }
        }
    }

    @Override
    public void onCreateTable(TableMetadata table) {
        watchNewTables();
    }

    @Override
    public void onAlterTable(TableMetadata before, TableMetadata after, boolean affectsStatements) {
        watchNewTables();
    }

    private synchronized void watchNewTables() {
        for (ColumnFamilyStore table : ColumnFamilyStore.all()) {
            for (ColumnFamilyStore store : table.concatWithIndexes()) {
                if (watched.add(store)) {
                    store.getTracker().subscribe((notification, sender) -> stamp(addedBy(notification)));
                    stamp(store.getLiveSSTables());
                }
            }
        }
    }

    private static Iterable<SSTableReader> addedBy(INotification notification) {
        if (notification instanceof SSTableAddedNotification) {
            return ((SSTableAddedNotification) notification).added;
        }
        if (notification instanceof SSTableListChangedNotification) {
            return ((SSTableListChangedNotification) notification).added;
        }
        return List.of();
    }

    private static void stamp(Iterable<SSTableReader> sstables) {
        for (SSTableReader sstable : sstables) {
            sstable.descriptor.fileFor(SSTableFormat.Components.DATA).trySetLastModified(Clock.Global.currentTimeMillis());
        }
    }
}
