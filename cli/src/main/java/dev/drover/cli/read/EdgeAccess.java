package dev.drover.cli.read;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.GatewayLocator;
import dev.drover.core.DroverException;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.client.GatewayReader;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import dev.drover.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a command reaches the edges' API servers. Any thread may call it, and each call blocks. */
public interface EdgeAccess {
    /**
     * The edges that match a selector and that the user may read.
     *
     * @param intendedPath the read that will be made, if it is known before any edge has been asked for its kinds
     */
    List<String> edges(String selector, Optional<String> intendedPath);

    /** Reads one edge. Throws a {@link DroverException} with the cause, and without the edge's name. */
    <T> T read(String edge, Function<ApiReader, T> reads);

    /** The gateway, if Drover has published one and it answers. Otherwise the push edges are dialled directly. */
    static EdgeAccess choose(BlockingKubeClient hub, RestConfig config, Settings settings, Consumer<String> notes) {
        GatewayLocator locator = new GatewayLocator(hub);
        GatewayAddress address = locator.findIfPublished(settings).orElse(null);
        if (address == null) {
            return new DirectEdgeAccess(hub, settings, locator.notPublished());
        }
        KubeClient gateway = hub.clients().connect(address.applyTo(config));
        ApiResponse readiness = new GatewayReader(gateway, "", GatewayReader.PATIENCE)
                .send(ApiRequest.get("/readyz"))
                .join();
        if (!readiness.isOutage()) {
            return new GatewayEdgeAccess(gateway);
        }
        DroverException failure = GatewayReader.failure(gateway, readiness);
        DirectEdgeAccess direct = new DirectEdgeAccess(hub, settings, failure);
        notes.accept("dialling push edges directly: " + failure.getMessage());
        return direct;
    }

    /** Runs reads, and turns each failure of a request into a {@link DroverException} with its cause. */
    static <T> T withPlainFailure(String edge, Supplier<T> reads) {
        try {
            return reads.get();
        } catch (CompletionException | RequestFailedException | DroverException failure) {
            throw new DroverException(GatewayReader.causeOf(edge, failure), failure);
        }
    }
}
