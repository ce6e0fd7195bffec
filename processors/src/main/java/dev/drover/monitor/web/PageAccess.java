package dev.drover.monitor.web;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Set;

/**
 * Decides which HTTP requests may read the fleet page. The check of the peer keeps out other pods and machines. The
 * check of the host stops DNS rebinding, in which a web site's name is made to resolve to loopback.
 *
 * @param allowedHosts in lower case. A request for one of these is answered whoever sends it; {@code *} is any host
 */
record PageAccess(Set<String> allowedHosts) {
    /** The peer is an IP address. The host is that of the request's {@code Host} header, without its port. */
    boolean allows(String peer, String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return allowedHosts.contains("*")
                || allowedHosts.contains(name)
                || (isLoopback(peer) && (name.equals("localhost") || isLoopback(name)));
    }

    /** Takes only an IP address, and looks no name up. */
    private static boolean isLoopback(String text) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(text);
        return address != null && address.isLoopbackAddress();
    }
}
