import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Has 500 threads wait in several of the JVM's ways, and then dies as Crash does. */
public class Crowd {
    private interface Wait {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Object held = new Object();
        Object idle = new Object();
        List<Wait> waits = List.of(
                () -> Thread.sleep(Long.MAX_VALUE),
                LockSupport::park,
                () -> {
                    synchronized (idle) {
                        idle.wait();
                    }
                },
                () -> {
                    synchronized (held) {
                        held.notify();
                    }
                });
        CountDownLatch started = new CountDownLatch(500);
        synchronized (held) {
            for (int i = 0; i < 500; i++) {
                Wait wait = waits.get(i % waits.size());
                new Thread(() -> {
                            started.countDown();
                            try {
                                wait.run();
                            } catch (Exception e) {
                                throw new IllegalStateException(e);
                            }
                        })
                        .start();
            }
            started.await();
            Crash.main(args);
        }
    }
}
