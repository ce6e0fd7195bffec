package dev.drover.kube;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.http.KubeClientTestBase;
import dev.drover.kube.http.StubApiServer;
import dev.drover.kube.watch.WatchEventReader;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnexpectedFailureLogTest extends KubeClientTestBase {
    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @BeforeEach
    void captureTheLog() {
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void releaseTheLog() {
        System.setErr(standardError);
    }

    @Test
    void aBugInAReaderEndsTheRequestAndIsLoggedWithoutItsMessage() {
        stub.answer(request -> request.response().end("{}\n"));
        WatchEventReader broken = new WatchEventReader(() -> {}, event -> {
            throw new IllegalStateException("s3cret");
        });

        ApiResponse response = connect(at(stub.listen(StubApiServer.tls())), TOKEN).stream(READ, broken)
                .join();

        assertThat(response.message()).contains("unexpected IllegalStateException");
        assertThat(log.toString(StandardCharsets.UTF_8))
                .contains("ERROR", "GET /thing", "at " + getClass().getName())
                .doesNotContain("s3cret");
    }

    @Test
    void aBugIsLoggedWhenItIsDescribedAndAnOutageIsNot() {
        assertThat(ClientExceptions.describe(new CompletionException(new ConnectException("refused"))))
                .isEqualTo("refused");
        assertThat(log.toString(StandardCharsets.UTF_8)).doesNotContain("ConnectException");

        assertThat(ClientExceptions.describe(new CompletionException(new NullPointerException())))
                .contains("unexpected NullPointerException");
        assertThat(log.toString(StandardCharsets.UTF_8)).contains("ERROR", "NullPointerException");
    }
}
