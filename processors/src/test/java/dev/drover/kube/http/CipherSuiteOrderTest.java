package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class CipherSuiteOrderTest {
    private static List<String> javas() throws Exception {
        return List.of(SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites());
    }

    @Test
    void withBothCompilersJavasOrderStands() throws Exception {
        assertThat(CipherSuiteOrder.offered("mixed mode, sharing")).isEqualTo(javas());
    }

    @Test
    void withTheFirstCompilerAloneChaChaComesFirstAndNoSuiteIsAddedOrLost() throws Exception {
        assertThat(CipherSuiteOrder.offered("mixed mode, emulated-client, sharing"))
                .startsWith("TLS_CHACHA20_POLY1305_SHA256")
                .containsExactlyInAnyOrderElementsOf(javas());
    }
}
