public interface AgingMBean {
    String NAME = "referee:type=Aging";

    /** Does now what a node does by itself every minute. */
    void lookForCompactions();
}
