package dev.drover.gateway.access;

import io.vertx.core.http.HttpServerRequest;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/**
 * What a request to the gateway claims about its caller. Nothing has verified it.
 *
 * @param chain the certificates of the caller's TLS handshake; may be empty
 */
public record CallerCredentials(List<X509Certificate> chain, Optional<String> token) {
    public static CallerCredentials of(HttpServerRequest request) {
        return new CallerCredentials(GatewayRequests.clientCertificates(request), GatewayRequests.bearerToken(request));
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "a caller's credentials";
    }
}
