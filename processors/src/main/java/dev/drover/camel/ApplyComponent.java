package dev.drover.camel;

import dev.drover.model.DroverException;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code apply:edge}, {@code apply:status} and {@code apply:event}: guarded writes. */
public final class ApplyComponent extends DefaultComponent {
    private final Optional<PipelineWrites> pipeline;

    /** For an application that runs no pipeline. Camel finds it on the class path. */
    public ApplyComponent() {
        this.pipeline = Optional.empty();
    }

    ApplyComponent(PipelineWrites pipeline) {
        this.pipeline = Optional.of(pipeline);
    }

    @Override
    protected Endpoint createEndpoint(String uri, String target, Map<String, Object> parameters) throws Exception {
        Optional<ApplyEndpoint.Call> call =
                switch (target) {
                    case "edge" -> pipeline.map(writes -> writes::applyToEdge);
                    case "status" -> pipeline.map(writes -> writes::applyStatus);
                    case "event" -> pipeline.map(writes -> writes::announce);
                    default ->
                        throw new DroverException("there is no endpoint " + uri + "; use apply:edge or apply:status");
                };
        ApplyEndpoint endpoint = new ApplyEndpoint(uri, this, target.equals("edge"), call);
        setProperties(endpoint, parameters);
        return endpoint;
    }
}
