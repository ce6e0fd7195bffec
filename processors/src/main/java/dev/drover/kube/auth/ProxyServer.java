package dev.drover.kube.auth;

import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The address and decoded credentials of an HTTP, HTTPS or SOCKS5 proxy. The user is empty if it needs no login. */
public record ProxyServer(ServerUrl url, String user, String password) {
    public static final String EXAMPLE =
            "it must be a URL such as http://HOST:PORT, with the scheme http, https or socks5,"
                    + " and with any password percent-encoded";

    /**
     * Empty if the text is not a proxy URL. An at sign in the path reveals a password with an unescaped slash, whose
     * first part would be taken for the port and quoted in messages.
     */
    public static Optional<ProxyServer> parse(String text) {
        try {
            return ServerUrl.parse(text)
                    .filter(url -> !url.path().contains("@"))
                    .map(url -> {
                        String[] login = url.userInfo().split(":", 2);
                        return new ProxyServer(url, decode(login[0]), login.length > 1 ? decode(login[1]) : "");
                    });
        } catch (IllegalArgumentException badEscape) {
            return Optional.empty();
        }
    }

    /** A plus sign stands for a space only in a query. */
    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    /** The value of the Proxy-Authorization header. */
    public Optional<String> authorization() {
        return user.isEmpty() ? Optional.empty() : Optional.of(HttpClientUtils.basicCredentials(user, password));
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return "the proxy " + url;
    }
}
