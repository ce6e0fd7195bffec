package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxGatewayTest {
    @Test
    void theAuthorityVouchesForLoopbackAndAShellReadsThePaths(@TempDir Path temporary) throws Exception {
        SandboxGateway gateway = SandboxGateway.create(temporary.resolve("it's $here"));
        GatewayCertificates files = gateway.certificates();

        X509Certificate certificate = read(files.certificate());
        certificate.verify(read(files.authority()).getPublicKey());
        assertThat(certificate.getSubjectAlternativeNames()).contains(List.of(7, Ports.LOOPBACK));
        assertThat(files.folder().toFile().list()).containsExactlyInAnyOrder("ca.crt", "tls.crt", "tls.key");

        String echo = gateway.toScript() + "echo \"$DROVER_GATEWAY_PORT $DROVER_GATEWAY_TLS_KEY\"";
        assertThat(new ProcessBuilder("sh", "-c", echo).start().getInputStream())
                .hasContent(gateway.port() + " " + files.key());
    }

    private static X509Certificate read(Path file) throws IOException, CertificateException {
        try (InputStream in = Files.newInputStream(file)) {
            return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
        }
    }
}
