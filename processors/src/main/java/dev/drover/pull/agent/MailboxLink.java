package dev.drover.pull.agent;

import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.pull.format.MailboxSnapshot;
import java.util.Optional;

/**
 * An agent's connection to whatever gives it its orders: the hub's API server, or the gateway. Either fills the agent's
 * {@link MailboxCache} and takes the same writes, so agent.yaml needs no case for the gateway. Any thread may call it.
 */
public interface MailboxLink extends MailboxCacheSync, MailboxClient, AutoCloseable {

    /** Whether the link has been started, and has not failed or been stopped since. */
    boolean isRunning();

    /** Does nothing if the link is running. */
    void start();

    void stop();

    /** Whether the link can take a heartbeat. */
    boolean canRenew();

    /** Tells the link which orders the edge has stored, once the agent knows that, and whenever it erases them. */
    default void recordStored(Optional<MailboxSnapshot> stored) {}

    @Override
    void close();
}
