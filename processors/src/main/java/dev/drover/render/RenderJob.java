package dev.drover.render;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.state.CopyState;
import org.apache.camel.Exchange;

/** The inputs of a render that the cache lacks. The steps of a render read it from a property of the exchange. */
record RenderJob(CopyKey copy, PlacementVerdict.Wanted verdict, CopyState.Variant variant) {
    private static final String PROPERTY = "DroverRenderJob";

    static RenderJob of(Exchange exchange) {
        return exchange.getProperty(PROPERTY, RenderJob.class);
    }

    /** Makes an exchange ready for {@code direct:drover-render-copy}, which starts from the hub object's content. */
    void assignTo(Exchange exchange) {
        exchange.setProperty(PROPERTY, this);
        exchange.getMessage().setBody(verdict.source().content());
    }
}
