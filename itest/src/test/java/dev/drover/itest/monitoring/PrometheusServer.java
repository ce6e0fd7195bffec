package dev.drover.itest.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.LoopbackHttp;
import dev.drover.kube.ApiResponse;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a real Prometheus on loopback that scrapes one target, and labels it as it would a pod. */
final class PrometheusServer implements AutoCloseable {
    private final LoopbackHttp http = new LoopbackHttp();
    private final ChildProcess process;

    PrometheusServer(String target, Path folder) throws IOException {
        Path config = Files.writeString(folder.resolve("prometheus.yaml"), """
                scrape_configs:
                  - job_name: drover
                    scrape_interval: 1s
                    static_configs: [{targets: ["%s"], labels: {namespace: fleet}}]
                """.formatted(target));
        process = new ChildProcess(
                Stream.of(
                        TestTool.PROMETHEUS.program(),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + http.address()),
                Map.of());
    }

    /** Returns the labels of each series in the result. Fails if Prometheus refuses the query. */
    List<JsonNode> evaluate(String query) {
        ApiResponse response = http.get("/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8));
        assertThat(response.code())
                .as("the answer to %s: %s", query, response.body())
                .isEqualTo(200);
        return response.json()
                .at("/data/result")
                .valueStream()
                .map(series -> series.path("metric"))
                .toList();
    }

    @Override
    public void close() {
        process.kill();
    }
}
