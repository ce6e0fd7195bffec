package dev.drover.kube.http;

import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.auth.RestConfig;
import java.security.GeneralSecurityException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one client needs to open a connection: its resolver, its proxy and its TLS settings. */
final class Dialer {
    private final HostResolver resolver;
    private final Optional<ProxyServer> proxy;
    private final boolean isEncrypted;
    private final @Nullable TlsEngines tls;

    Dialer(RestConfig config, HostResolver resolver) throws GeneralSecurityException {
        this.resolver = resolver;
        this.proxy = config.proxy();
        this.isEncrypted = config.server().isEncrypted();
        boolean needsTls =
                isEncrypted || proxy.filter(each -> each.url().isEncrypted()).isPresent();
        this.tls = needsTls ? new TlsEngines(config) : null;
    }

    HostResolver resolver() {
        return resolver;
    }

    Optional<ProxyServer> proxy() {
        return proxy;
    }

    /** The HTTP proxy of an {@code http://} server. It is sent whole requests, since most refuse a tunnel for those. */
    Optional<ProxyServer> forwardingProxy() {
        return proxy.filter(each -> !isEncrypted && each.url().isHttp());
    }

    TlsEngines tls() {
        if (tls == null) {
            throw new IllegalStateException("neither the server nor its proxy speaks TLS");
        }
        return tls;
    }

    Optional<ClientCertificate> certificate() {
        return tls == null ? Optional.empty() : tls.certificate();
    }
}
