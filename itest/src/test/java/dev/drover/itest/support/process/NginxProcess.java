package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.sandbox.ConditionWaiter;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a real nginx that keeps all its files in one folder, and terminates TLS on a loopback port. */
public final class NginxProcess implements AutoCloseable {
    public static final Path KEYS = ChildProcess.PROJECT.resolve("processors/src/test/resources/kubeconfig");

    private final int port = Ports.free(1).get(0);
    private final Path folder;
    private final ChildProcess process;

    /**
     * Returns once nginx listens.
     *
     * @param http directives of the {@code http} block, which must define the log format {@code short}
     * @param locations the locations of the one server
     */
    public NginxProcess(Path folder, boolean offersHttp2, String http, String locations) throws IOException {
        this.folder = folder;
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                master_process off;
                user nobody daemon; # As root it looks up a group, and Debian lacks the default one.
                pid "%1$s/pid";
                events { worker_connections 1024; }
                http {
                  %2$s
                  access_log "%1$s/access.log" short;
                  client_body_temp_path "%1$s/body";
                  proxy_temp_path "%1$s/proxy";
                  fastcgi_temp_path "%1$s/fastcgi";
                  scgi_temp_path "%1$s/scgi";
                  uwsgi_temp_path "%1$s/uwsgi";
                  proxy_http_version 1.1;
                  server {
                    listen %3$s:%4$d ssl %5$s;
                    ssl_certificate "%6$s/server.crt";
                    ssl_certificate_key "%6$s/server.key";
                    %7$s
                  }
                }
                """.formatted(
                        folder, http, Ports.LOOPBACK, port, offersHttp2 ? "http2" : "", KEYS, locations));
        process = new ChildProcess(
                Stream.of(TestTool.NGINX.program(), "-e", "stderr", "-c", config),
                Map.of("PATH", System.getenv("PATH")));
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !process.isAlive() || Files.exists(folder.resolve("pid")));
        assertThat(folder.resolve("pid")).as(process::output).exists();
    }

    public int port() {
        return port;
    }

    /** Returns a line in the format {@code short} for each request that has ended. */
    public List<String> requests() throws IOException {
        return Files.readAllLines(folder.resolve("access.log"));
    }

    @Override
    public void close() {
        process.kill();
    }
}
