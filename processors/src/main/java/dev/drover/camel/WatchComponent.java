package dev.drover.camel;

import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.kamelet.EdgeSourceCache;
import dev.drover.kamelet.ExpectedCopies;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** The Camel component {@code watch:}, which turns changes on the hub and the edges into messages. */
@Component("watch")
public final class WatchComponent extends DefaultComponent {
    /** The pipeline's caches, which a source reads in place of starting watches of its own. */
    record PipelineCaches(HubQueries hub, EdgeSourceCache edges, EdgeLocalCache edgeLocal) {}

    private final @Nullable PipelineCaches pipeline;
    private final Ticker ticker;

    /** For an application that runs no pipeline. Camel finds the component on the class path. */
    public WatchComponent() {
        this.pipeline = null;
        this.ticker = System::nanoTime;
    }

    public WatchComponent(
            HubQueries hub, CopyQueries copies, EdgeStateQueries edgeStates, EdgeLocalCache edgeLocal, Ticker ticker) {
        EdgeSourceCache edges = new EdgeSourceCache(copies, edgeStates, ExpectedCopies.wanted(hub, copies));
        this.pipeline = new PipelineCaches(hub, edges, edgeLocal);
        this.ticker = ticker;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String source, Map<String, Object> parameters) {
        if (!List.of("hub", "edges", "problems").contains(source)
                && !(source.equals("originals") && pipeline != null)) {
            throw new DroverException("there is no endpoint " + uri + "; use watch:hub, watch:edges or watch:problems");
        }
        Map<String, Object> misplaced = new LinkedHashMap<>(parameters);
        misplaced.keySet().removeIf(option -> !WatchEndpoint.isForOtherSource(option, source));
        validateParameters(uri, misplaced, null);
        return new WatchEndpoint(uri, this, source, pipeline, ticker);
    }
}
