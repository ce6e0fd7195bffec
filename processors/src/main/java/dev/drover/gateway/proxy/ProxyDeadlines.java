package dev.drover.gateway.proxy;

import java.time.Duration;

/**
 * The time limits of a request to the proxy.
 *
 * @param silence how long an edge may take to begin its response and, unless that follows changes, to go on with it
 * @param review how often the caller's credentials and rights are checked again while a response lasts
 * @param stall how long a caller may leave a response unread
 * @param lifetime how long a response may last
 */
public record ProxyDeadlines(Duration silence, Duration review, Duration stall, Duration lifetime) {
    public static final ProxyDeadlines STANDARD = new ProxyDeadlines(
            Duration.ofSeconds(30), Duration.ofSeconds(10), Duration.ofMinutes(1), Duration.ofHours(4));
}
