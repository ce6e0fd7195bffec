package dev.drover.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.PacedReader;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class LogStreamTest {
    private static final byte[] LOG = "\033[31mrød\033[0m\r\n\033]0;title\007\033[2Jend".getBytes(UTF_8);

    /** The log arrives a byte at a time, so characters and escape sequences are split. */
    private static byte[] print(boolean isTerminal) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ApiReader edge = (ApiReader) Proxy.newProxyInstance(
                ApiReader.class.getClassLoader(), new Class<?>[] {ApiReader.class}, (self, method, arguments) -> {
                    for (byte each : LOG) {
                        ((PacedReader) arguments[1]).onChunk(new byte[] {each});
                    }
                    return completedFuture(new ApiResponse(200, ""));
                });
        new LogStream(new PrintStream(out, true, UTF_8), isTerminal, false).copy(edge, ApiRequest.get("/log"));
        return out.toByteArray();
    }

    @Test
    void aPipeGetsTheVeryBytes() {
        assertThat(print(false)).isEqualTo(LOG);
    }

    @Test
    void aTerminalGetsColoursAndNoOtherCommand() {
        assertThat(print(true)).asString(UTF_8).isEqualTo("\033[31mrød\033[0m\r\n\\u001b]0;title\\u0007\\u001b[2Jend");
    }
}
