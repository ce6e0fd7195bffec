package dev.drover.render;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.state.CopyState;

/** The inputs of a render that the cache lacks. The steps of a render read it from a property of the exchange. */
record RenderJob(CopyKey copy, PlacementVerdict.Wanted verdict, CopyState.Variant variant) {

    HubObject source() {
        return verdict.source();
    }
}
