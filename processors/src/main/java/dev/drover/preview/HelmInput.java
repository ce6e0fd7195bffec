package dev.drover.preview;

import dev.drover.spi.HelmRelease;
import java.util.List;
import java.util.function.Function;

/**
 * The input of {@code drover plan --helm-release}.
 *
 * @param manifests the whole new content of the release, as {@code helm template} prints it
 * @param parser reads the manifest that Helm has stored for the present revision, by the same rules as the input
 */
public record HelmInput(
        HelmRelease release, List<InputManifest> manifests, Function<String, List<InputManifest>> parser) {}
