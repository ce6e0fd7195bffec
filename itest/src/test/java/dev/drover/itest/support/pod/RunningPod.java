package dev.drover.itest.support.pod;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.LoopbackHttp;
import dev.drover.kube.ApiResponse;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Runs the probes of a container that {@link ProcessKubelet} has started. */
public record RunningPod(JsonNode container, ChildProcess process, PodNetwork network) {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(trustingAnyCertificate())
            .build();

    /** Returns once each of the container's probes has succeeded. */
    public RunningPod awaitProbes() {
        List<JsonNode> probes = Stream.of("startupProbe", "livenessProbe", "readinessProbe")
                .filter(container::has)
                .map(probe -> container.path(probe).required("httpGet"))
                .toList();
        assertThat(probes).as("the probes").isNotEmpty();
        for (JsonNode probe : probes) {
            String url = probe.path("scheme").asText().toLowerCase(Locale.ROOT) + "://"
                    + network.address(container, probe.path("port"))
                    + probe.path("path").asText();
            eventually(() -> {
                if (!process.isAlive()) {
                    throw new IllegalStateException(container.path("name") + " has ended:\n" + process.output());
                }
                ApiResponse response = get(url);
                assertThat(response.code())
                        .withFailMessage(() -> url + " answers " + response.body() + "\n" + process.output())
                        .isEqualTo(200);
            });
        }
        return this;
    }

    /** Sends a GET as a probe does, with no credentials. The code is 0 if there is no answer. */
    public static ApiResponse get(String url) {
        return LoopbackHttp.get(HTTP, url);
    }

    /** Trusts any certificate, as a kubelet's probes do. */
    private static SSLContext trustingAnyCertificate() {
        TrustManager anySigner = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {}

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {anySigner}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
