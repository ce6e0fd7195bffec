package dev.drover.render;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.state.CopyState;
import org.apache.camel.Exchange;

/** A copy that has yet to be rendered. It travels as a property of the exchange. */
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
