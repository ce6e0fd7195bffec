package dev.drover.cli.join;

import dev.drover.core.DroverException;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The URL that an agent dials, the hub's or the gateway's, and the TLS settings with which it verifies the server.
 *
 * @param authority PEM in base64; empty if a public authority signed the hub's certificate
 * @param tlsServerName the name that the certificate is valid for, if that is not the URL's host
 * @param gateway the published address, if the agent dials the gateway
 */
public record HubAddress(
        URI url, Optional<String> authority, Optional<String> tlsServerName, Optional<GatewayAddress> gateway) {
    private static final String URL_RULE =
            "--hub-url must be like https://HOST or https://HOST:PORT, with no user or query";
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(.*\\.)?localhost\\.?|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[[0:]*1?]");

    /** {@code given}, from --hub-url, takes precedence over the address in the user's own kubeconfig. */
    public static HubAddress of(Config own, @Nullable String given) {
        if (own.isTrustCerts()) {
            throw new DroverException("the hub's kubeconfig has insecure-skip-tls-verify, so an agent could not tell"
                    + " the hub from an impostor; give it the hub's certificate authority instead");
        }
        // The text is not quoted, since it may hold a password.
        URI url = parse(given == null ? own.getMasterUrl() : given.strip())
                .orElseThrow(() -> new DroverException(
                        given == null
                                ? "the hub's address is plain HTTP, to which an agent sends no token; give --hub-url"
                                : URL_RULE));
        // Another host may terminate TLS itself, with a certificate for its own name.
        boolean isSameHost = parse(own.getMasterUrl())
                .filter(each -> each.getHost().equalsIgnoreCase(url.getHost()))
                .isPresent();
        Optional<String> serverName = RestConfig.of(own).tlsServerName.filter(name -> isSameHost);
        return new HubAddress(url, Optional.ofNullable(own.getCaCertData()), serverName, Optional.empty());
    }

    /** {@code given}, from --hub-url, takes precedence over the published URL. */
    public static HubAddress ofGateway(GatewayAddress published, @Nullable String given) {
        URI url = parse(given == null ? published.url() : given.strip())
                .orElseThrow(() -> new DroverException(
                        given == null ? "the gateway's published URL cannot be used; give --hub-url" : URL_RULE));
        return new HubAddress(url, published.authorityData(), Optional.empty(), Optional.of(published));
    }

    public boolean isLoopback() {
        return LOOPBACK.matcher(url.getHost()).matches();
    }

    private static Optional<URI> parse(String text) {
        try {
            return Optional.of(
                            new URI(text.replaceFirst("^(?i)https:", "https:").replaceFirst("/+$", "")))
                    .filter(url -> "https".equals(url.getScheme()) && url.getHost() != null)
                    .filter(url -> url.getPort() != 0 && url.getPort() <= 65535)
                    .filter(url ->
                            url.getRawUserInfo() == null && url.getRawQuery() == null && url.getRawFragment() == null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
