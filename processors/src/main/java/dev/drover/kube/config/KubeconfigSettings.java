package dev.drover.kube.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.kube.auth.Certificates;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.ServerUrl;
import io.fabric8.kubernetes.client.Config;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Converts a kubeconfig context into a {@link RestConfig}. Unlike fabric8, it opens no file and runs no program. */
final class KubeconfigSettings {
    private static final Pattern HEADER_TEXT = Pattern.compile("[ -~]*");

    private KubeconfigSettings() {}

    static RestConfig of(Kubeconfig source) {
        Kubeconfig.Entry cluster = source.cluster();
        RestConfig config = new RestConfig();
        config.setMasterUrl(server(source));
        if (cluster.has("proxy-url")) {
            if (ProxyServer.parse(cluster.text("proxy-url")).isEmpty()) {
                throw invalid(source, "proxy-url", ProxyServer.EXAMPLE);
            }
            config.setHttpsProxy(cluster.text("proxy-url"));
        }
        config.disableCompression = cluster.isTrue("disable-compression");
        config.clusterExtensions = cluster.fields().path("extensions");
        setImpersonation(source, config);
        if (config.server().isEncrypted()) { // As with kubectl, no credential travels over plain HTTP.
            setTrust(source, config);
            setCredentials(source, config);
        }
        return config;
    }

    /** Validates a token early, because an HTTP client that refuses a header quotes its value. */
    static String token(String text, String displayName) {
        String token = text.replaceFirst("^\\uFEFF", "").strip();
        if (!HEADER_TEXT.matcher(token).matches()) {
            throw new DroverException(
                    displayName + " gives a token with a line break or other stray character; remove it");
        }
        return token;
    }

    /** Parses the authorities in a PEM bundle, and throws if there are none. */
    static List<X509Certificate> authorities(Kubeconfig source, byte[] pem) {
        List<X509Certificate> authorities = Certificates.parse(pem);
        if (authorities.isEmpty()) {
            throw invalid(source, "certificate authority", "it must be a PEM certificate");
        }
        return authorities;
    }

    private static void setTrust(Kubeconfig source, RestConfig config) {
        Kubeconfig.Entry cluster = source.cluster();
        boolean insecure = cluster.isTrue("insecure-skip-tls-verify");
        config.tlsServerName = Optional.of(cluster.text("tls-server-name")).filter(name -> !name.isEmpty());
        config.setTrustCerts(insecure);
        if (!cluster.has("certificate-authority-data")) {
            return;
        }
        if (insecure) {
            throw new DroverException(source.displayName()
                    + " has both a certificate authority and insecure-skip-tls-verify; remove one");
        }
        byte[] authority = decode(source, cluster, "certificate-authority-data");
        authorities(source, authority);
        config.setCaCertData(Base64.getEncoder().encodeToString(authority));
    }

    private static void setCredentials(Kubeconfig source, Config config) {
        Kubeconfig.Entry user = source.user();
        if (user.has("token")) {
            config.setOauthToken(token(user.text("token"), source.displayName()));
        } else if (user.has("username")) {
            config.setUsername(user.text("username"));
            config.setPassword(user.fields().path("password").asText());
        }
        if (user.has("client-certificate-data") || user.has("client-key-data")) {
            byte[] certificate = decode(source, user, "client-certificate-data");
            byte[] key = decode(source, user, "client-key-data");
            ClientCertificate.parse(certificate, key, source.displayName());
            config.setClientCertData(Base64.getEncoder().encodeToString(certificate));
            config.setClientKeyData(Base64.getEncoder().encodeToString(key));
        }
    }

    /** Impersonation applies over plain HTTP too, where {@code kubectl proxy} adds the credentials. */
    private static void setImpersonation(Kubeconfig source, RestConfig config) {
        Kubeconfig.Entry user = source.user();
        JsonNode groups = user.fields().path("as-groups");
        JsonNode extra = user.fields().path("as-user-extra");
        if (!user.has("as")) {
            if (user.has("as-uid") || !groups.isEmpty() || !extra.isEmpty()) {
                throw new DroverException(source.displayName()
                        + " has as-uid, as-groups or as-user-extra without `as`; name the user too");
            }
            return;
        }
        config.setImpersonateUsername(headerValue(source, user.text("as")));
        config.impersonateUid =
                Optional.of(headerValue(source, user.text("as-uid"))).filter(uid -> !uid.isEmpty());
        config.setImpersonateGroups(headerValues(source, groups).toArray(String[]::new));
        Map<String, List<String>> extras = new LinkedHashMap<>();
        extra.forEachEntry((key, values) -> extras.put(key, headerValues(source, values)));
        config.setImpersonateExtras(extras);
    }

    private static List<String> headerValues(Kubeconfig source, JsonNode list) {
        return list.valueStream()
                .map(each -> headerValue(source, each.asText().strip()))
                .toList();
    }

    private static String headerValue(Kubeconfig source, String text) {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw invalid(source, "user to impersonate", "remove the line break or other stray character");
        }
        return text;
    }

    /** kubectl reads HOST:PORT as plain HTTP. That is a mistake if there are credentials, which would not be sent. */
    private static String server(Kubeconfig source) {
        String given = source.cluster().text("server");
        String text = !given.contains("://") && source.user().fields().isEmpty() ? "http://" + given : given;
        ServerUrl url = ServerUrl.parse(text)
                .filter(ServerUrl::isHttp)
                .orElseThrow(() -> invalid(source, "server", "it must be a URL such as https://HOST:PORT"));
        if (!url.userInfo().isEmpty()) {
            throw invalid(source, "server", "put credentials under users, not in the address");
        }
        return text;
    }

    /** Decodes from the first PEM block on, since Java misses a block that shares its line with a byte order mark. */
    private static byte[] decode(Kubeconfig source, Kubeconfig.Entry entry, String field) {
        try {
            byte[] pem = Base64.getDecoder().decode(entry.text(field).replaceAll("\\s", ""));
            int start = new String(pem, StandardCharsets.US_ASCII).indexOf("-----BEGIN ");
            return Arrays.copyOfRange(pem, Math.max(0, start), pem.length);
        } catch (IllegalArgumentException e) {
            throw invalid(source, field, "it must be base64");
        }
    }

    private static DroverException invalid(Kubeconfig source, String field, String remedy) {
        return new DroverException(source.displayName() + " has no valid " + field + "; " + remedy);
    }
}
