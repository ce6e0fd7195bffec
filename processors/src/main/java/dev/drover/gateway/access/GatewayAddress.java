package dev.drover.gateway.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.ServerUrl;
import dev.drover.settings.GatewaySettings;
import java.nio.file.Path;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where the gateway is reached, as the leader publishes it in a ConfigMap and announces it to agents.
 *
 * @param url without a trailing slash
 * @param authority the certificates to trust, as PEM; empty for a public authority
 */
public record GatewayAddress(String url, String authority) {
    public static final ObjectKey KEY = new ObjectKey(Kind.CONFIG_MAP, Ownership.SYSTEM_NAMESPACE, "drover-gateway");
    public static final String PATH = ApiPaths.object("v1", "configmaps", KEY.namespace(), KEY.name());

    /** An announcement must fit into one WebSocket frame. */
    private static final int MAX_AUTHORITY_CHARS = 32 * 1024;

    /** Reads what {@link #toJson} wrote. Empty if it has no HTTPS URL. */
    public static Optional<GatewayAddress> read(JsonNode json) {
        String url = Json.text(json, "url");
        return ServerUrl.parse(url)
                .filter(ServerUrl::isEncrypted)
                .map(valid -> new GatewayAddress(url, Json.text(json, "ca.crt")));
    }

    /** The address that a client's settings name. */
    public static GatewayAddress of(RestConfig config) {
        List<X509Certificate> trusted = config.authorities().map(Supplier::get).orElse(List.of());
        return new GatewayAddress(config.getMasterUrl().replaceFirst("/+$", ""), pem(trusted));
    }

    /** Takes only the certificates from the file, so that a key beside them is never published. */
    public static String readAuthority(Path file) {
        PemFile source = new PemFile(GatewaySettings.AUTHORITY, file);
        String authority = pem(source.certificates(source.read()));
        if (authority.length() > MAX_AUTHORITY_CHARS) {
            throw source.error("has over " + (MAX_AUTHORITY_CHARS >> 10) + " KiB of certificates; give only the"
                    + " gateway's own authority, or leave the property empty for a public authority");
        }
        return authority;
    }

    private static String pem(List<X509Certificate> certificates) {
        Base64.Encoder lines = Base64.getMimeEncoder(64, new byte[] {'\n'});
        StringBuilder pem = new StringBuilder();
        for (X509Certificate certificate : certificates) {
            try {
                pem.append("-----BEGIN CERTIFICATE-----\n")
                        .append(lines.encodeToString(certificate.getEncoded()))
                        .append("\n-----END CERTIFICATE-----\n");
            } catch (CertificateEncodingException e) {
                throw new IllegalStateException("a parsed certificate has an encoding", e);
            }
        }
        return pem.toString();
    }

    /** The data of the ConfigMap, and the text of an announcement. */
    public ObjectNode toJson() {
        return Json.object().put("url", url).put("ca.crt", authority);
    }

    public ObjectNode toConfigMap() {
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        configMap.putObject("metadata").put("name", KEY.name()).put("namespace", KEY.namespace());
        return configMap.set("data", toJson());
    }

    /** The authority as a kubeconfig's {@code certificate-authority-data}. */
    public Optional<String> authorityData() {
        return Optional.of(authority).filter(pem -> !pem.isEmpty()).map(Json::base64);
    }

    /** Settings that reach this address with the credentials and the proxy of other settings. */
    public RestConfig applyTo(RestConfig other) {
        RestConfig config = other.copy();
        config.setMasterUrl(url);
        config.setCaCertData(authorityData().orElse(null));
        config.authorityFile = Optional.empty();
        config.setTrustCerts(false);
        config.tlsServerName = other.tlsServerName.filter(
                name -> other.server().host().equalsIgnoreCase(config.server().host()));
        return config;
    }
}
