package dev.drover.routes.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.DialectRouteTestBase;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteLinter;
import dev.drover.spi.DialectSet;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DialectBeanContractTest extends DialectRouteTestBase {
    @Test
    void everyBeanMethodThatADialectsRoutesNameExists() {
        assertThat(DialectSet.optional()).isNotEmpty().allSatisfy(dialect -> {
            String yaml = Files.readString(Path.of(dialect.name() + ".yaml"));
            assertThat(RouteLinter.beanFaults(MemoryHub.yaml("routes:\n" + yaml), context.getRegistry()::lookupByName))
                    .isEmpty();
        });
    }
}
