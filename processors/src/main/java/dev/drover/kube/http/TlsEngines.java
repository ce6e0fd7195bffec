package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.Certificates;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.ServerUrl;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.util.NetUtil;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/** Creates the TLS engine of each connection from the client's current authorities and certificate, on event loops. */
final class TlsEngines {
    private static final ApplicationProtocolConfig HTTP2_FIRST = new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            ApplicationProtocolNames.HTTP_2,
            ApplicationProtocolNames.HTTP_1_1);

    private record Material(List<X509Certificate> authorities, Optional<ClientCertificate> certificate) {}

    private final RestConfig config;
    private final Supplier<List<X509Certificate>> authorities;
    private final Optional<Supplier<ClientCertificate>> ownCertificate;
    private final List<String> ciphers = CipherSuiteOrder.offered();
    /** Keyed by whether they offer HTTP/2. Cleared on rotation, so that no session of an old certificate resumes. */
    @GuardedBy("this")
    private final Map<Boolean, SslContext> contexts = new HashMap<>();

    @GuardedBy("this")
    private Material material = new Material(List.of(), Optional.empty());

    /** May read the system's authorities from disk, so it must not be called on an event loop. */
    TlsEngines(RestConfig config) throws GeneralSecurityException {
        String name = config.tlsServerName.orElse(config.server().host());
        if (config.server().isEncrypted() && !config.isTrustCerts() && name.contains("_")) {
            throw new DroverException("Java cannot check a certificate against the name " + MessageText.oneLine(name)
                    + ", which has an underscore; set tls-server-name to another name that the certificate has");
        }
        Optional<Supplier<List<X509Certificate>>> own = config.authorities();
        boolean usesSystem = own.isEmpty() && !config.isTrustCerts();
        List<X509Certificate> system = usesSystem ? Certificates.systemAuthorities(config.environment) : List.of();
        this.config = config;
        this.authorities = own.orElse(() -> system);
        this.ownCertificate = config.certificate();
    }

    /** The client certificate that a new connection would present. A call also triggers the reread of rotated files. */
    Optional<ClientCertificate> certificate() {
        return current().certificate();
    }

    private Material current() {
        List<X509Certificate> trusted = authorities.get();
        Optional<ClientCertificate> fromPlugin = config.token().flatMap(RefreshingToken::certificate);
        return new Material(trusted, fromPlugin.or(() -> ownCertificate.map(Supplier::get)));
    }

    /** The server's certificate must be valid for {@code tls-server-name}, or without one for the host. */
    SSLEngine forServer(ByteBufAllocator buffers, String host, int port, boolean offersHttp2) {
        return engine(buffers, config.tlsServerName.orElse(host), port, offersHttp2);
    }

    /**
     * As with kubectl, an HTTPS proxy is checked against the server's authorities, and is asked for
     * {@code tls-server-name}. Java then accepts a certificate for that name or for the proxy's host.
     */
    SSLEngine forProxy(ByteBufAllocator buffers, ServerUrl proxy) {
        return engine(buffers, proxy.host(), proxy.port(), false);
    }

    private SSLEngine engine(ByteBufAllocator buffers, String host, int port, boolean offersHttp2) {
        SSLEngine engine = context(offersHttp2).newEngine(buffers, bare(host), port);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(config.isTrustCerts() ? null : "HTTPS");
        parameters.setServerNames(serverNames(bare(config.tlsServerName.orElse(host))));
        engine.setSSLParameters(parameters);
        return engine;
    }

    private static String bare(String host) {
        return host.replaceAll("^\\[|[].]$", "");
    }

    /** Sets SNI even for a name without a dot, such as "kubernetes". Java omits those; load balancers need them. */
    private static List<SNIServerName> serverNames(String name) {
        try {
            return NetUtil.isValidIpV4Address(name) ? List.of() : List.of(new SNIHostName(name));
        } catch (IllegalArgumentException noDnsName) {
            return List.of();
        }
    }

    synchronized SslContext context(boolean offersHttp2) {
        Material now = current();
        if (!now.equals(material)) {
            material = now;
            contexts.clear();
        }
        return contexts.computeIfAbsent(offersHttp2, unused -> build(offersHttp2, now));
    }

    private SslContext build(boolean offersHttp2, Material keys) {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .ciphers(ciphers)
                .applicationProtocolConfig(offersHttp2 ? HTTP2_FIRST : ApplicationProtocolConfig.DISABLED);
        if (config.isTrustCerts()) {
            builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
        } else {
            builder.trustManager(keys.authorities());
        }
        keys.certificate().ifPresent(builder::keyManager);
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new DroverException("the kubeconfig's certificates cannot be used: " + ClientExceptions.describe(e));
        }
    }
}
