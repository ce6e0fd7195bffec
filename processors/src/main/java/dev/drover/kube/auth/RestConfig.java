package dev.drover.kube.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.client.Config;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A client's connection settings: fabric8's Config, plus the fields of client-go's {@code rest.Config} it lacks. */
public final class RestConfig extends Config {
    /** The process's environment, for the proxy variables, SSL_CERT_FILE and SSL_CERT_DIR. */
    public Map<String, String> environment = Map.of();

    public Optional<String> tlsServerName = Optional.empty();
    public Optional<String> impersonateUid = Optional.empty();
    public boolean disableCompression;

    /** The list {@code extensions} of the kubeconfig's cluster. */
    public JsonNode clusterExtensions = MissingNode.getInstance();

    /** Present if the files can be rotated. They then take precedence over the data that was read at the start. */
    public Optional<Supplier<List<X509Certificate>>> authorityFile = Optional.empty();

    public Optional<Supplier<ClientCertificate>> certificateFiles = Optional.empty();

    public RestConfig() {
        super(false);
    }

    private RestConfig(Config other) {
        super(other);
    }

    public static RestConfig of(Config config) {
        return config instanceof RestConfig same ? same : new RestConfig(config);
    }

    /** A copy that shares the credentials which can change, so that no exec plugin runs a second time. */
    public RestConfig copy() {
        RestConfig copy = new RestConfig(this);
        copy.setOauthTokenProvider(getOauthTokenProvider());
        copy.environment = environment;
        copy.tlsServerName = tlsServerName;
        copy.impersonateUid = impersonateUid;
        copy.disableCompression = disableCompression;
        copy.clusterExtensions = clusterExtensions;
        copy.authorityFile = authorityFile;
        copy.certificateFiles = certificateFiles;
        return copy;
    }

    public ServerUrl server() {
        return ServerUrl.parse(getMasterUrl()).orElseThrow(() -> new IllegalArgumentException("the server is no URL"));
    }

    /** The kubeconfig's {@code proxy-url}, to which NO_PROXY does not apply, or else the environment's. */
    public Optional<ProxyServer> proxy() {
        return getHttpsProxy() == null
                ? ProxyEnvironment.proxyFor(server(), environment)
                : Optional.of(ProxyServer.parse(getHttpsProxy())
                        .orElseThrow(() -> new IllegalArgumentException("the proxy is no URL")));
    }

    /** The certificate authorities to trust. Empty if the system's authorities apply. */
    public Optional<Supplier<List<X509Certificate>>> authorities() {
        return authorityFile.or(
                () -> Optional.ofNullable(getCaCertData()).map(data -> constant(Certificates.parse(decode(data)))));
    }

    public Optional<Supplier<ClientCertificate>> certificate() {
        return certificateFiles.or(() -> Optional.ofNullable(getClientCertData())
                .map(data ->
                        constant(ClientCertificate.parse(decode(data), decode(getClientKeyData()), "the kubeconfig"))));
    }

    /** The credentials that can change while Drover runs. */
    public Optional<RefreshingToken> token() {
        return getOauthTokenProvider() instanceof RefreshingToken changing ? Optional.of(changing) : Optional.empty();
    }

    private static byte[] decode(String data) {
        return Base64.getDecoder().decode(data);
    }

    private static <T> Supplier<T> constant(T value) {
        return () -> value;
    }
}
