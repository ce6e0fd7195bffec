package dev.drover.gateway.server;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.drover.gateway.proxy.ProxyDeadlines;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * The limits of the gateway's port.
 *
 * @param connections in all
 * @param unauthenticated connections that have not shown valid credentials yet
 * @param stepTime how long a client has for its first TLS message, and again from its handshake to its request
 * @param waitTime how long a client's handshake may wait for its turn
 */
public record ListenerLimits(
        int connections, int unauthenticated, Duration stepTime, Duration waitTime, ProxyDeadlines proxy) {
    /** An OIDC token with many groups can exceed Vert.x's 8 KiB. */
    static final int HEADER_BYTES = 32 * 1024;

    private static final int MAX_CONNECTIONS = 50_000;

    /** Leaves a quarter of the process's file descriptors to the hub, the push edges and the certificate files. */
    public static ListenerLimits standard() {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : -1;
        int connections = files > 0 ? (int) Math.min(MAX_CONNECTIONS, files / 4 * 3) : MAX_CONNECTIONS;
        return new ListenerLimits(
                connections, 4096, Duration.ofSeconds(10), Duration.ofSeconds(20), ProxyDeadlines.STANDARD);
    }
}
