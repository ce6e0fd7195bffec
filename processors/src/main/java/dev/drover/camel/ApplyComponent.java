package dev.drover.camel;

import dev.drover.core.DroverException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code apply:edge}, {@code apply:status}, {@code apply:event} and {@code apply:hub}: guarded writes. */
public final class ApplyComponent extends DefaultComponent {
    private final Map<String, ApplyEndpoint.Call> pipeline;

    /** For an application that runs no pipeline. Camel finds it on the class path. */
    public ApplyComponent() {
        this.pipeline = Map.of();
    }

    public ApplyComponent(Map<String, ApplyEndpoint.Call> pipeline) {
        this.pipeline = pipeline;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String target, Map<String, Object> parameters) throws Exception {
        if (!List.of("edge", "status", "event", "hub").contains(target)) {
            throw new DroverException("there is no endpoint " + uri + "; use apply:edge or apply:status");
        }
        Optional<ApplyEndpoint.Call> call = Optional.ofNullable(pipeline.get(target));
        ApplyEndpoint endpoint = new ApplyEndpoint(uri, this, target.equals("edge"), call);
        setProperties(endpoint, parameters);
        return endpoint;
    }
}
