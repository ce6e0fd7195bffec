package dev.drover.camel;

import dev.drover.core.DroverException;
import dev.drover.kamelet.ExpectedCopies;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kamelet.KindFilter;
import dev.drover.kamelet.RouteOwnerId;
import dev.drover.state.Store;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** {@code watch:hub}, {@code watch:edges} and {@code watch:problems}: whatever changes there. */
public final class WatchComponent extends DefaultComponent {
    /** Where a source reads, what it must do once it listens, and what the edges that it follows should hold. */
    record View(Store store, Runnable open, ExpectedCopies expected) {
        View(Store store, Runnable open) {
            this(store, open, ExpectedCopies.wantedBy(store));
        }
    }

    private final @Nullable Store pipeline;

    /** For an application that runs no pipeline. Camel finds it on the class path. */
    public WatchComponent() {
        this.pipeline = null;
    }

    public WatchComponent(Store pipeline) {
        this.pipeline = pipeline;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String side, Map<String, Object> parameters) throws Exception {
        if (side.equals("originals") && pipeline != null) {
            return new EdgeLocalEndpoint(uri, this, pipeline.edgeLocalCache(), pipeline.ticker());
        }
        Endpoint endpoint =
                switch (side) {
                    case "hub" -> new WatchEndpoint(uri, this, true);
                    case "edges" -> new WatchEndpoint(uri, this, false);
                    case "problems" -> new ProblemEndpoint(uri, this);
                    default ->
                        throw new DroverException(
                                "there is no endpoint " + uri + "; use watch:hub, watch:edges or watch:problems");
                };
        setProperties(endpoint, parameters);
        return endpoint;
    }

    static DroverException noProducer(Endpoint source) {
        return new DroverException("nothing can be sent to " + source.getEndpointBaseUri() + "; use it in a 'from'");
    }

    View hub(KindFilter kinds) {
        return hub(runtime -> runtime.hub(kinds));
    }

    View policiesAndEdges() {
        return hub(KameletRuntime::steering);
    }

    private View hub(Function<KameletRuntime, Store> ask) {
        if (pipeline != null) {
            return new View(pipeline, () -> {});
        }
        KameletRuntimeService service = KameletRuntimeService.of(getCamelContext());
        return new View(ask.apply(service.guest()), service::keepLooking);
    }

    View edges(Optional<RouteOwnerId> owner, KindFilter kinds) {
        if (pipeline != null && owner.isEmpty()) {
            return new View(pipeline, () -> {});
        }
        KameletRuntimeService service = KameletRuntimeService.of(getCamelContext());
        KameletRuntime.EdgeView edges = service.guest().edges(owner, kinds);
        return new View(edges.store(), service::keepLooking, edges.expected());
    }
}
