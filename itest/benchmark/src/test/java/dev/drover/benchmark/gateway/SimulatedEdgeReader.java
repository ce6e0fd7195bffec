package dev.drover.benchmark.gateway;

import dev.drover.kube.http.ApiReader;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.util.concurrent.CompletableFuture;
import dev.drover.kube.http.HttpCall;
import java.util.Locale;
import dev.drover.kube.http.PacedReader;
import java.util.stream.Stream;
import java.util.function.Supplier;
import dev.drover.kube.http.WatchStallMonitor;
import dev.drover.pull.format.WorkManifest;

/** Stands for the API server of a simulated agent's edge. It answers any list with the agent's copies of that kind. */
record SimulatedEdgeReader(SharedMessages messages, Supplier<Stream<WorkManifest>> copies) implements ApiReader {
    @Override
    public CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader) {
        ((PacedReader) reader).onContentType("application/json");
        reader.onStart();
        reader.onChunk(messages.list(copies.get()
                .filter(copy -> request.path().contains("/" + copy.key().kind().name().toLowerCase(Locale.ROOT) + "s?"))
                .toList()));
        return CompletableFuture.completedFuture(new ApiResponse(200, ""));
    }

    @Override
    public CompletableFuture<ApiResponse> send(ApiRequest request) {
        throw new UnsupportedOperationException("an agent streams each response");
    }

    @Override
    public WatchStallMonitor stallMonitor() {
        return new WatchStallMonitor();
    }

    @Override
    public String address() {
        return "a simulated edge";
    }
}
