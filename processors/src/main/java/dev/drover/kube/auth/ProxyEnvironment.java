package dev.drover.kube.auth;

import dev.drover.core.DroverException;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses a server's proxy from HTTPS_PROXY, HTTP_PROXY and NO_PROXY, by the rules of Go's HTTP client. */
final class ProxyEnvironment {
    private static final Pattern CIDR = Pattern.compile("(.+)/(\\d{1,3})");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d+)");

    private ProxyEnvironment() {}

    static Optional<ProxyServer> proxyFor(ServerUrl server, Map<String, String> env) {
        if (server.isLoopback() || isExempt(server, env)) {
            return Optional.empty();
        }
        return variable(server.isEncrypted() ? "HTTPS_PROXY" : "HTTP_PROXY", env)
                .map(variable -> parse(variable.getKey(), variable.getValue()));
    }

    private static ProxyServer parse(String variable, String url) {
        return ProxyServer.parse(url.contains("://") ? url : "http://" + url)
                .orElseThrow(() -> new DroverException(
                        "the variable " + variable + " names no valid proxy; " + ProxyServer.EXAMPLE));
    }

    /** The upper-case variable takes precedence over the lower-case one, unless it is empty. */
    private static Optional<Map.Entry<String, String>> variable(String name, Map<String, String> env) {
        return Stream.of(name, name.toLowerCase(Locale.ROOT))
                .map(each -> Map.entry(each, env.getOrDefault(each, "").strip()))
                .filter(each -> !each.getValue().isEmpty())
                .findFirst();
    }

    private static boolean isExempt(ServerUrl server, Map<String, String> env) {
        return variable("NO_PROXY", env).stream()
                .flatMap(variable -> Arrays.stream(variable.getValue().split(",")))
                .anyMatch(entry -> matches(entry.strip().toLowerCase(Locale.ROOT), server));
    }

    private static boolean matches(String entry, ServerUrl server) {
        Matcher cidr = CIDR.matcher(entry);
        if (cidr.matches()) {
            Optional<InetAddress> address = server.ipAddress();
            return address.isPresent() && isInSubnet(address.get(), cidr.group(1), Integer.parseInt(cidr.group(2)));
        }
        Matcher withPort = HOST_AND_PORT.matcher(entry);
        if (withPort.matches()) {
            return withPort.group(2).equals(String.valueOf(server.port())) && matchesHost(withPort.group(1), server);
        }
        return entry.equals("*") || matchesHost(entry, server);
    }

    private static boolean isInSubnet(InetAddress address, String network, int bits) {
        InetAddress base = NetUtil.createInetAddressFromIpAddressString(network);
        return base != null
                && base.getClass() == address.getClass()
                && bits <= 8 * base.getAddress().length
                && new IpSubnetFilterRule(base, bits, IpFilterRuleType.ACCEPT)
                        .matches(new InetSocketAddress(address, 0));
    }

    /** A domain covers its subdomains and itself. With a leading "." or "*." it covers only its subdomains. */
    private static boolean matchesHost(String entry, ServerUrl server) {
        if (server.ipAddress().isPresent()) {
            return server.ipAddress().get().equals(NetUtil.createInetAddressFromIpAddressString(entry));
        }
        String host = server.host().toLowerCase(Locale.ROOT);
        String domain = entry.startsWith("*.") ? entry.substring(1) : entry;
        return !domain.isEmpty()
                && (domain.startsWith(".") ? host.endsWith(domain) : ("." + host).endsWith("." + domain));
    }
}
