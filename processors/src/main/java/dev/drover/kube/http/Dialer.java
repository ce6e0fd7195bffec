package dev.drover.kube.http;

import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.auth.RestConfig;
import java.security.GeneralSecurityException;
import java.util.Optional;

/** What one client needs to open a socket to its API server: its DNS resolver, its proxy and its TLS settings. */
record Dialer(HostResolver resolver, Optional<ProxyServer> proxy, boolean isEncrypted, Optional<TlsEngines> engines) {
    static Dialer of(RestConfig config, HostResolver resolver) throws GeneralSecurityException {
        Optional<ProxyServer> proxy = config.proxy();
        boolean isEncrypted = config.server().isEncrypted();
        boolean needsTls =
                isEncrypted || proxy.filter(each -> each.url().isEncrypted()).isPresent();
        return new Dialer(
                resolver, proxy, isEncrypted, needsTls ? Optional.of(new TlsEngines(config)) : Optional.empty());
    }

    /** The HTTP proxy of an {@code http://} server. It gets whole requests, since most refuse to tunnel plain HTTP. */
    Optional<ProxyServer> forwardingProxy() {
        return proxy.filter(each -> !isEncrypted && each.url().isHttp());
    }

    TlsEngines tls() {
        return engines.orElseThrow(() -> new IllegalStateException("neither the server nor its proxy speaks TLS"));
    }

    Optional<ClientCertificate> certificate() {
        return engines.flatMap(TlsEngines::certificate);
    }
}
