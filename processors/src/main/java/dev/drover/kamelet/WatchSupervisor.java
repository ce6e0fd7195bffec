package dev.drover.kamelet;

/** Keeps watches going for a source. A watch alone does not notice a frozen server, so someone has to look. */
interface WatchSupervisor extends AutoCloseable {
    /** Called every few seconds. It only starts requests, and none where the last are still under way. */
    void look();

    @Override
    void close();
}
