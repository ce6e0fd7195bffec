package dev.drover.pull.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.PacedReader;
import dev.drover.pull.agent.ReadResponder;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Joins the gateway's and the agent's side of reads by their messages' text, and delivers those on the test's thread.
 */
class AgentReadsTest {
    private static final ApiRequest LOG = ApiRequest.get("/api/v1/namespaces/shop/pods/web/log");

    private final Queue<Runnable> link = new ArrayDeque<>();
    private final List<EdgeCall> calls = new ArrayList<>();
    private final MessageCompressor compressor = new MessageCompressor();
    private ReadResponder agent = responder(true);
    private final AgentApiReader gateway =
            new AgentApiReader("a", message -> carry(message, sent -> agent.receive(sent)));

    private record EdgeCall(ApiRequest request, PacedReader reader, CompletableFuture<ApiResponse> result) {
        EdgeCall start() {
            reader.onContentType("text/plain");
            reader.onStart();
            return this;
        }
    }

    private ReadResponder responder(boolean isServing) {
        ApiReader edge = (ApiReader) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ApiReader.class}, (self, method, arguments) -> {
                    calls.add(new EdgeCall(
                            (ApiRequest) arguments[0], (PacedReader) arguments[1], new CompletableFuture<>()));
                    return calls.get(calls.size() - 1).result();
                });
        return new ReadResponder(
                isServing ? Optional.of(edge) : Optional.empty(),
                message -> carry(message, sent -> this.gateway.receive(sent)),
                () -> 0);
    }

    private void carry(ReadMessage message, Consumer<ReadMessage> peer) {
        String text = compressor.decompress(compressor.compress(message.toText()), 1 << 20);
        link.add(() -> peer.accept(((GatewayMessage.OfRead) new MessageReader().read(text)).message()));
    }

    private void deliver() {
        while (!link.isEmpty()) {
            link.remove().run();
        }
    }

    @Test
    void everyByteArrivesAndNoFasterThanTheCallerTakesIt() {
        byte[] log = new byte[2 << 20];
        new Random(1).nextBytes(log);
        SlowReader caller = new SlowReader();
        CompletableFuture<ApiResponse> result = gateway.stream(LOG, caller);
        deliver();
        EdgeCall call = calls.get(0).start();
        call.reader().onChunk(log);
        call.result().complete(new ApiResponse(200, ""));
        deliver();
        assertThat(caller.bytes.size()).isBetween(1, 64 << 10);
        assertThat(call.reader().capacity()).isNotDone();
        assertThat(result).isNotDone();

        caller.capacity.complete(null);
        deliver();
        assertThat(Arrays.equals(caller.bytes.toByteArray(), log)).isTrue();
        assertThat(caller.contentType).isEqualTo("text/plain");
        assertThat(result.getNow(null).code()).isEqualTo(200);
    }

    @Test
    void aFailureKeepsItsStatusAndACancellationReachesTheEdge() {
        CompletableFuture<ApiResponse> refused = gateway.send(LOG);
        CompletableFuture<ApiResponse> cancelled = gateway.stream(LOG, new SlowReader());
        deliver();
        calls.get(0).result().complete(ApiResponse.of(404, "no such pod"));
        cancelled.complete(new ApiResponse(0, "left"));
        deliver();
        assertThat(refused.getNow(null).message()).isEqualTo("no such pod");
        assertThat(calls.get(1).result()).isDone();
    }

    @Test
    void theEndOfTheConnectionOrOfTheTimeEndsARead() {
        assertThat(gateway.get("/api", Duration.ofMillis(50)).join().message()).contains("did not answer in time");
        link.clear();
        CompletableFuture<ApiResponse> open = gateway.send(LOG);
        deliver();
        gateway.close();
        agent.close();
        assertThat(List.of(open, gateway.send(LOG)))
                .allMatch(read -> read.getNow(null).code() == 0);
        assertThat(calls.get(0).result()).isDone();
    }

    @Test
    void theAgentItselfRefusesWhatIsNoReadTooManyReadsAndAllWithNoProxy() {
        CompletableFuture<ApiResponse> exec = gateway.send(ApiRequest.get("/api/v1/namespaces/a/pods/b/exec"));
        IntStream.range(0, ProtocolLimits.READS).forEach(each -> gateway.send(LOG));
        CompletableFuture<ApiResponse> excess = gateway.send(LOG);
        deliver();
        assertThat(List.of(exec.getNow(null).code(), excess.getNow(null).code()))
                .containsExactly(403, 429);

        agent = responder(false);
        CompletableFuture<ApiResponse> refused = gateway.send(LOG);
        deliver();
        assertThat(refused.getNow(null).message()).contains("--no-proxy");
        assertThat(calls)
                .hasSize(ProtocolLimits.READS)
                .allMatch(call -> call.request().path().equals(LOG.path()));
        gateway.close();
    }

    @Test
    void anAgentThatIgnoresItsWindowLosesTheRead() {
        SlowReader caller = new SlowReader();
        CompletableFuture<ApiResponse> result = gateway.stream(LOG, caller);
        gateway.receive(new ReadMessage.Start(1, ""));
        IntStream.range(0, 1000).forEach(each -> gateway.receive(new ReadMessage.Data(1, "x".repeat(8192))));
        assertThat(result.getNow(null).message()).contains("more than the gateway has asked for");
        assertThat(caller.bytes.size()).isEqualTo(ProtocolLimits.READ_WINDOW_BYTES);
    }

    @Test
    void anAgentThatMakesNoOfferIsToldFromOneThatHasYetToSpeak() {
        assertThatThrownBy(() -> gateway.requireOffer(false)).hasMessageContaining("not connected");
        assertThatThrownBy(() -> gateway.requireOffer(true)).hasMessageContaining("upgrade the agent");
        gateway.receive(new ReadMessage.Offer(false));
        assertThatThrownBy(() -> gateway.requireOffer(true)).hasMessageContaining("--no-proxy");
    }

    private static final class SlowReader implements PacedReader {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        final CompletableFuture<Void> capacity = new CompletableFuture<>();
        String contentType;

        @Override
        public void onContentType(String type) {
            contentType = type;
        }

        @Override
        public boolean onStart() {
            return true;
        }

        @Override
        public void onChunk(byte[] chunk) {
            bytes.writeBytes(chunk);
        }

        @Override
        public CompletableFuture<?> capacity() {
            return capacity;
        }
    }
}
