package dev.drover.kube.auth;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parsed URL of an API server or a proxy. {@link java.net.URI} refuses some URLs that kubectl accepts: those with
 * an underscore in the host, or an at sign in the password.
 *
 * @param userInfo still percent-encoded; empty if there is none
 * @param host without the brackets of an IPv6 address
 * @param port the scheme's default if the URL names none
 * @param path without a trailing slash
 */
public record ServerUrl(String scheme, String userInfo, String host, int port, String path) {
    private static final Map<String, Integer> PORTS = Map.of("http", 80, "https", 443, "socks5", 1080, "socks5h", 1080);
    private static final Pattern URL = Pattern.compile("(?<scheme>\\w+)://(?:(?<user>[^/?#\\s]*)@)?"
            + "(?:\\[(?<ipv6>[\\p{XDigit}:.]+)]|(?<name>[-\\w.]+))(?::(?<port>\\d{1,5})?)?"
            + "(?<path>/[-\\w.~!$&'()*+,;=:@%/]*)?");

    /** Empty unless the text is an http, https or socks5 URL with a host and no query. */
    public static Optional<ServerUrl> parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            return Optional.empty();
        }
        String scheme = url.group("scheme").toLowerCase(Locale.ROOT);
        String ipv6 = url.group("ipv6");
        Integer usualPort = PORTS.get(scheme);
        if (usualPort == null || (ipv6 != null && !NetUtil.isValidIpV6Address(ipv6))) {
            return Optional.empty();
        }
        String userInfo = Objects.requireNonNullElse(url.group("user"), "");
        String host = Objects.requireNonNullElse(ipv6, url.group("name"));
        int port = url.group("port") == null ? usualPort : Integer.parseInt(url.group("port"));
        String path = Objects.requireNonNullElse(url.group("path"), "").replaceAll("/+$", "");
        return port <= 65535 ? Optional.of(new ServerUrl(scheme, userInfo, host, port, path)) : Optional.empty();
    }

    public boolean isEncrypted() {
        return scheme.equals("https");
    }

    public boolean isHttp() {
        return scheme.startsWith("http");
    }

    /** The host, if it is an IP address. No name is looked up. */
    Optional<InetAddress> ipAddress() {
        return Optional.ofNullable(NetUtil.createInetAddressFromIpAddressString(host));
    }

    boolean isLoopback() {
        return ipAddress().map(InetAddress::isLoopbackAddress).orElse(host.equalsIgnoreCase("localhost"));
    }

    /** The host as a URL or a Host header spells it. */
    public String bracketedHost() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /** Leaves the user info out, since it may hold a password. */
    @Override
    public String toString() {
        return scheme + "://" + bracketedHost() + ":" + port;
    }
}
