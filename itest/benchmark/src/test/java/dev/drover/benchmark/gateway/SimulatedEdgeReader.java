package dev.drover.benchmark.gateway;

import dev.drover.benchmark.simulator.SimulatedTable;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.HttpCall;
import dev.drover.kube.http.PacedReader;
import dev.drover.kube.http.WatchStallMonitor;
import dev.drover.pull.format.WorkManifest;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stands for the API server of a simulated agent's edge. It answers any list with the agent's copies of that kind. */
record SimulatedEdgeReader(SharedMessages messages, Supplier<Stream<WorkManifest>> copies) implements ApiReader {
    @Override
    public CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader) {
        ((PacedReader) reader).onContentType("application/json");
        reader.onStart();
        List<WorkManifest> items = copies.get()
                .filter(copy ->
                        request.path().contains("/" + copy.key().kind().name().toLowerCase(Locale.ROOT) + "s?"))
                .toList();
        reader.onChunk(
                SimulatedTable.isWanted(request.accept())
                        ? SimulatedTable.of(
                                JsonBytes.object(),
                                items.stream().map(item -> item.key().name()).toList())
                        : messages.list(items));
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
