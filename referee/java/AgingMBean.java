public interface AgingMBean {
    String NAME = "referee:type=Aging";

    /** Does now what a node does by itself every minute. */
    void lookForCompactions();

    /** No table starts a compaction by itself while this is true. */
    void holdCompactions(boolean held);
}
