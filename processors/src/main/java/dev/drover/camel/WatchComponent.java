package dev.drover.camel;

import dev.drover.guest.ExpectedCopies;
import dev.drover.guest.Guest;
import dev.drover.guest.KindFilter;
import dev.drover.guest.Owner;
import dev.drover.model.DroverException;
import dev.drover.store.Store;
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

    WatchComponent(Store pipeline) {
        this.pipeline = pipeline;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String side, Map<String, Object> parameters) throws Exception {
        if (side.equals("originals") && pipeline != null) {
            return new OriginalsEndpoint(uri, this, pipeline);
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
        return hub(guest -> guest.hub(kinds));
    }

    View policiesAndEdges() {
        return hub(Guest::steering);
    }

    private View hub(Function<Guest, Store> ask) {
        if (pipeline != null) {
            return new View(pipeline, () -> {});
        }
        GuestService service = GuestService.of(getCamelContext());
        return new View(ask.apply(service.guest()), service::keepLooking);
    }

    View edges(Optional<Owner> owner, KindFilter kinds) {
        if (pipeline != null && owner.isEmpty()) {
            return new View(pipeline, () -> {});
        }
        GuestService service = GuestService.of(getCamelContext());
        Guest.EdgeView edges = service.guest().edges(owner, kinds);
        return new View(edges.store(), service::keepLooking, edges.expected());
    }
}
