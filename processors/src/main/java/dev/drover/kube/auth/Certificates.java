package dev.drover.kube.auth;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Reads X.509 certificates from PEM, and from the trust stores of Java and of the operating system. */
public final class Certificates {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    /** Where Linux distributions and macOS keep their certificate authorities. A JDK need not use any of these. */
    private static final List<String> SYSTEM_BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private Certificates() {}

    /** Skips comments, keys and unreadable certificates, as Go does. The result may be empty. */
    public static List<X509Certificate> parse(byte[] pem) {
        List<X509Certificate> found = new ArrayList<>();
        Matcher block = BLOCK.matcher(new String(pem, StandardCharsets.US_ASCII));
        while (block.find()) {
            InputStream in = new ByteArrayInputStream(block.group().getBytes(StandardCharsets.US_ASCII));
            try {
                CertificateFactory factory = CertificateFactory.getInstance("X.509");
                found.add((X509Certificate) factory.generateCertificate(in));
            } catch (CertificateException unreadable) {
                // The bundle's other certificates still count.
            }
        }
        return List.copyOf(found);
    }

    /** The authorities in Java's trust store, in SSL_CERT_FILE or else the system's bundle, and in SSL_CERT_DIR. */
    public static List<X509Certificate> systemAuthorities(Map<String, String> env) throws GeneralSecurityException {
        TrustManagerFactory java = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        java.init((KeyStore) null);
        String named = env.getOrDefault("SSL_CERT_FILE", "");
        Stream<File> bundle = (named.isEmpty() ? SYSTEM_BUNDLES : List.of(named))
                .stream().map(File::new).filter(File::isFile).limit(1);
        String[] folders = env.getOrDefault("SSL_CERT_DIR", "").split(File.pathSeparator);
        Stream<File> inFolders = Arrays.stream(folders)
                .filter(folder -> !folder.isEmpty())
                .flatMap(folder -> Stream.ofNullable(new File(folder).listFiles(File::isFile)))
                .flatMap(Arrays::stream);
        X509Certificate[] inJava = ((X509TrustManager) java.getTrustManagers()[0]).getAcceptedIssuers();
        Stream<X509Certificate> inFiles = Stream.concat(bundle, inFolders).flatMap(file -> read(file).stream());
        return Stream.concat(Arrays.stream(inJava), inFiles).distinct().toList();
    }

    /** A file that cannot be read adds no trust, as in Go. */
    private static List<X509Certificate> read(File file) {
        try {
            return parse(Files.readAllBytes(file.toPath()));
        } catch (IOException unreadable) {
            return List.of();
        }
    }
}
