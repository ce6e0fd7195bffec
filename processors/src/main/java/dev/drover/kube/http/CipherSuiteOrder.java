package dev.drover.kube.http;

import java.security.GeneralSecurityException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * Orders Java's TLS cipher suites with the cheapest first. Only the C2 JIT compiler uses the processor's AES
 * instructions, and without them ChaCha20 costs a fifth of AES-GCM. An API server follows the client's order here.
 */
public final class CipherSuiteOrder {
    /** How HotSpot describes itself when it has only the C1 compiler. */
    private static final String FIRST_COMPILER_ONLY = "emulated-client";

    private CipherSuiteOrder() {}

    public static List<String> offered() throws GeneralSecurityException {
        return offered(System.getProperty("java.vm.info", ""));
    }

    static List<String> offered(String vmInfo) throws GeneralSecurityException {
        // The default context would read the system's certificates.
        SSLContext blank = SSLContext.getInstance("TLS");
        blank.init(new KeyManager[0], new TrustManager[0], null);
        boolean isAesSlow = vmInfo.contains(FIRST_COMPILER_ONLY);
        return Stream.of(blank.getDefaultSSLParameters().getCipherSuites())
                .sorted(Comparator.comparing(suite -> isAesSlow && !suite.contains("CHACHA20")))
                .toList();
    }
}
