package dev.drover.camel;

import dev.drover.model.DroverException;
import dev.drover.store.Feed;
import dev.drover.store.Store;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code watch:hub} and {@code watch:edges}: the keys of whatever changes there. */
public final class WatchComponent extends DefaultComponent {
    private final Store store;

    public WatchComponent(Store store) {
        this.store = store;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String side, Map<String, Object> parameters) throws Exception {
        Feed feed =
                switch (side) {
                    case "hub" -> store.hubFeed();
                    case "edges" -> store.edgeFeed();
                    default ->
                        throw new DroverException("there is no endpoint " + uri + "; use watch:hub or watch:edges");
                };
        WatchEndpoint endpoint = new WatchEndpoint(uri, this, feed, store.ticker());
        setProperties(endpoint, parameters);
        return endpoint;
    }
}
