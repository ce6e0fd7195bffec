package dev.drover.kamelet;

/** Starts the watches behind a user's source, and probes their server, since a watch does not notice a frozen one. */
interface WatchSupervisor extends AutoCloseable {
    /** Called every few seconds. It only starts requests, and starts none while the previous ones are under way. */
    void reconcile();

    @Override
    void close();
}
