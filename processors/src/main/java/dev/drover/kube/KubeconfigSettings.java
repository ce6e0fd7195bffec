package dev.drover.kube;

import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sets a client's settings from the values that are written in a kubeconfig. It opens no file and runs no program,
 * which fabric8's own reader does while it parses.
 */
final class KubeconfigSettings {
    private static final Pattern PRIVATE_KEY = Pattern.compile("-----BEGIN (EC |RSA )?PRIVATE KEY-----");
    private static final Pattern HEADER_TEXT = Pattern.compile("[ -~]*");

    private KubeconfigSettings() {}

    static Config of(Kubeconfig source) {
        Config config = Config.empty();
        URI server = url(source, "server", List.of("https", "http"));
        if (server.getRawAuthority().contains("@") || server.getRawQuery() != null) {
            throw invalid(source, "server", "put credentials under users, not in the address");
        }
        config.setMasterUrl(server.toString());
        if (source.cluster().has("proxy-url")) {
            URI proxy = url(source, "proxy-url", List.of("http", "https", "socks5"));
            if (proxy.getPort() < 0) {
                throw invalid(source, "proxy-url", "give it a port");
            }
            config.setHttpProxy(proxy.toString());
            config.setHttpsProxy(proxy.toString());
        }
        if (isEncrypted(config)) {
            trust(source, config);
            identify(source, config);
        }
        return config;
    }

    /** As with kubectl, no credential travels over plain HTTP. */
    static boolean isEncrypted(Config config) {
        return config.getMasterUrl().toLowerCase(Locale.ROOT).startsWith("https:");
    }

    /** Checked early, because an HTTP client that refuses a header quotes it. */
    static String token(String text, String subject) {
        String token = text.replaceFirst("^\\uFEFF", "").strip();
        if (!HEADER_TEXT.matcher(token).matches()) {
            throw new DroverException(subject + " gives a token with a line break or other stray character; remove it");
        }
        return token;
    }

    static void useCertificate(Config config, byte[] certificate, byte[] key, String subject) {
        // fabric8 takes a file's first PEM block for the key, and OpenSSL writes an EC key's parameters there.
        String pem = new String(key, StandardCharsets.US_ASCII);
        Matcher start = PRIVATE_KEY.matcher(pem);
        try {
            // fabric8 would take every PKCS #8 key for RSA; the certificate knows better.
            config.setClientKeyAlgo(first(certificate).getPublicKey().getAlgorithm());
            config.setClientCertData(Base64.getEncoder().encodeToString(certificate));
            config.setClientKeyData(Base64.getEncoder()
                    .encodeToString(
                            pem.substring(start.find() ? start.start() : 0).getBytes(StandardCharsets.US_ASCII)));
            SSLUtils.keyManagers(config);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new DroverException(subject + " has a client certificate or key that cannot be used;"
                    + " give both as PEM, with an RSA or EC key that has no passphrase");
        }
    }

    private static void trust(Kubeconfig source, Config config) {
        Kubeconfig.Entry cluster = source.cluster();
        boolean insecure = List.of("true", "yes", "on")
                .contains(cluster.text("insecure-skip-tls-verify").toLowerCase(Locale.ROOT));
        config.setTrustCerts(insecure);
        config.setDisableHostnameVerification(insecure);
        if (!cluster.has("certificate-authority-data")) {
            return;
        }
        if (insecure) {
            throw new DroverException(
                    source.subject() + " has both a certificate authority and insecure-skip-tls-verify; remove one");
        }
        byte[] authority = decode(source, cluster, "certificate-authority-data");
        try {
            first(authority);
        } catch (CertificateException e) {
            throw invalid(source, "certificate authority", "it must be a PEM certificate");
        }
        config.setCaCertData(Base64.getEncoder().encodeToString(authority));
    }

    private static void identify(Kubeconfig source, Config config) {
        Kubeconfig.Entry user = source.user();
        if (user.has("token")) {
            config.setOauthToken(token(user.text("token"), source.subject()));
        } else if (user.has("username")) {
            config.setUsername(user.text("username"));
            config.setPassword(user.fields().path("password").asText());
        }
        if (user.has("client-certificate-data") || user.has("client-key-data")) {
            byte[] certificate = decode(source, user, "client-certificate-data");
            useCertificate(config, certificate, decode(source, user, "client-key-data"), source.subject());
        }
        if (user.has("as")) {
            config.setImpersonateUsername(user.text("as"));
            config.setImpersonateGroups(user.fields()
                    .path("as-groups")
                    .valueStream()
                    .map(group -> group.asText())
                    .toArray(String[]::new));
        }
    }

    private static URI url(Kubeconfig source, String field, List<String> schemes) {
        String remedy = "it must be a URL such as " + schemes.get(0) + "://HOST:PORT";
        URI url;
        try {
            url = new URI(source.cluster().text(field)).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw invalid(source, field, remedy);
        }
        if (url.getHost() == null
                || url.getPort() > 65535
                || schemes.stream().noneMatch(scheme -> scheme.equalsIgnoreCase(url.getScheme()))) {
            throw invalid(source, field, remedy);
        }
        return url;
    }

    /** From the first PEM block on. Java would not see one that shares its line with a byte order mark. */
    private static byte[] decode(Kubeconfig source, Kubeconfig.Entry entry, String field) {
        try {
            byte[] pem = Base64.getDecoder().decode(entry.text(field).replaceAll("\\s", ""));
            int start = new String(pem, StandardCharsets.US_ASCII).indexOf("-----BEGIN ");
            return Arrays.copyOfRange(pem, Math.max(0, start), pem.length);
        } catch (IllegalArgumentException e) {
            throw invalid(source, field, "it must be base64");
        }
    }

    private static Certificate first(byte[] pem) throws CertificateException {
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem));
    }

    private static DroverException invalid(Kubeconfig source, String field, String remedy) {
        return new DroverException(source.subject() + " has no valid " + field + "; " + remedy);
    }
}
