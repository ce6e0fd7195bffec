package dev.drover.gateway.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.auth.Certificates;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.Pattern;

/** A PEM file that a property names. Its errors name both, and quote nothing of the file. */
public record PemFile(String property, Path path) {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern CERTIFICATE_START = Pattern.compile("-----BEGIN CERTIFICATE");

    public byte[] read() {
        if (!Files.isRegularFile(path)) {
            throw error(Files.exists(path) ? "is not a regular file" : "does not exist");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return in.readNBytes(MAX_BYTES);
        } catch (IOException e) {
            throw error(e instanceof AccessDeniedException ? "may not be read by this user" : "cannot be read");
        }
    }

    /** Throws unless the content has a certificate and all are whole, which they are not in a half-written file. */
    public List<X509Certificate> certificates(byte[] content) {
        List<X509Certificate> found = Certificates.parse(content);
        if (found.size()
                < CERTIFICATE_START
                        .matcher(new String(content, US_ASCII))
                        .results()
                        .count()) {
            throw error("has a certificate that is damaged or cut short");
        }
        if (found.isEmpty()) {
            throw error("has no certificate; it must be PEM, in ASCII or UTF-8");
        }
        return found;
    }

    public DroverException error(String problem) {
        return new DroverException(MessageText.oneLine(property + " names " + path + ", which " + problem));
    }
}
