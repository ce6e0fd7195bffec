package dev.drover.kube;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.drover.kube.config.KubeconfigSamples;
import dev.drover.kube.http.KubeClientTestBase;
import dev.drover.kube.http.StubApiServer;
import org.junit.jupiter.api.Test;

/** Fails if a Vert.x upgrade breaks a cast. EdgeKubeconfigTest covers the key parser. */
class VertxInternalsTest extends KubeClientTestBase {
    @Test
    void aConnectionGivesItsNettyChannel() {
        int port = stub.listen(StubApiServer.tls());
        stub.answer(request -> request.response()
                .end(VertxInternals.handlerContext(request.connection())
                        .channel()
                        .localAddress()
                        .toString()));

        assertThat(connect(at(port), KubeconfigSamples.TOKEN).send(READ).join().body())
                .endsWith(":" + port);
    }

    @Test
    void oneThreadGetsANewContextEachTime() {
        assertThat(VertxInternals.nextEventLoop(stub.vertx()))
                .matches(loop -> loop.isEventLoopContext())
                .isNotSameAs(VertxInternals.nextEventLoop(stub.vertx()));
    }

    @Test
    void onlyTheAdaptersUseVertxInternals() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(VertxInternals|DialerTransport)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.vertx..impl..")
                .check(new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .importPackages("dev.drover"));
    }
}
