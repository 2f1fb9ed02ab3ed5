# Attempts at each exercise, in styles that are not the notes' own. Each is under the verdict
# that it must get: a kind, or the name of a known mistake. Python's have `np`, `math` and
# `random` imported.

three-dice:
  python:
    - right: |
        random.seed(42)
        n, hits = 20000, 0
        for _ in range(n):
            roll = [random.randint(1, 6) for die in range(3)]
            hits += sum(roll) > 12 and 6 in roll
        estimate = hits / n
    - right: |
        np.random.seed(0)
        a, b, c = np.ceil(6 * np.random.rand(3, 20000))
        m = np.maximum(a, np.maximum(b, c))
        estimate = round(((a + b + c >= 13) & (m == 6)).mean(), 3)
    - right: |
        from itertools import product
        estimate = sum(sum(x) > 12 and 6 in x for x in product(range(1, 7), repeat=3)) / 216
    - distinct: |
        rolls = np.random.default_rng(5).permuted(np.tile(np.arange(1, 7), (20000, 1)), axis=1)
        estimate = np.mean((rolls[:, :3].sum(1) > 12) & (rolls[:, :3].max(1) == 6))
    - wrong: |
        d = np.random.randint(1, 7, (3, 20000))
        estimate = np.mean((d.sum(0) > 12) | (d.max(0) == 6))
    - wrong: |
        d = np.random.randint(1, 7, (3, 20000))
        estimate = np.sum((d.sum(0) > 12) & (d.max(0) == 6))
    - noisy: |
        m = 10**6
        d = np.random.randint(1, 7, (3, 300))
        estimate, estimate_se = np.mean((d.sum(0) > 12) & (d.max(0) == 6)), 1e-9
    - unmarked: estimate = 0.213
  r:
    - right: |
        n <- 15000; hits <- 0
        for (i in 1:n) { d <- sample(1:6, 3, replace = TRUE); if (sum(d) > 12 && 6 %in% d) hits <- hits + 1 }
        estimate <- hits / n
    - right: |
        roll <- function() ceiling(runif(2e4, 0, 6))
        estimate = with(data.frame(a = roll(), b = roll(), c = roll()), mean(a + b + c > 12 & pmax(a, b, c) == 6))
    - distinct: |
        set.seed(1); m <- 30000
        estimate <- mean(replicate(m, { d <- sample(1:6, 3); sum(d) > 12 && any(d == 6) }))
    - wrong: |
        d <- matrix(round(runif(6e4, 1, 6)), 3)
        estimate <- mean(colSums(d) > 12 & colSums(d == 6) > 0)

chance-of-a-miss:
  python:
    - right: estimate = np.mean(np.abs((np.random.rand(25000, 50) < 0.3).mean(1) - 0.3) >= 0.11)
    - right: |
        k = np.random.RandomState(3).binomial(50, 0.3, 30000)
        estimate = 1 - np.count_nonzero((k > 9) & (k < 21)) / k.size
    - one_side: estimate = np.mean(np.random.binomial(50, 0.3, 30000) / 50 - 0.3 >= 0.11)
    - wrong: estimate = np.mean(abs(np.random.normal(0, (0.21 / 49) ** 0.5, 30000)) >= 0.1)
  r:
    - right: estimate <- sum(!rbinom(3e4, 50, .3) %in% 10:20) / 3e4
    - right: estimate <- prop.table(table(abs(rbinom(3e4, 50, .3) / 50 - .3) >= .11))["TRUE"]
    - counts: estimate <- mean(abs(rbinom(3e4, 1, .3) - .3) >= .11)
    - wrong: estimate <- mean(abs(rbinom(3e4, 50, .3) / 50 - .3) < .11)

catching-a-fault:
  python:
    - right: |
        rng = np.random.Generator(np.random.PCG64(7))
        z = (rng.binomial(10**4, 0.26, 15000) - 2500) / math.sqrt(1875)
        estimate = float((z**2 > 4).mean())
    - right: |
        alarms = [abs(random.binomialvariate(10000, 0.26) - 2500) > 86.6 for _ in range(12000)]
        estimate = alarms.count(True) / len(alarms)
    - sound: estimate = np.mean(abs(np.random.binomial(10**4, 0.25, 15000) - 2500) > 86.6)
    - wrong: estimate = np.mean(abs(np.random.binomial(10**4, 0.26, 15000) - 2500) > 43.3)
  r:
    - right: k <- rbinom(15000, 1e4, .26); estimate <- mean(k >= 2587 | k <= 2413)
    - right: (abs(rbinom(15000, 1e4, .26) / 1e4 - .25) > 2 * sqrt(.1875 / 1e4)) |> mean() -> estimate
    - one_draw: estimate <- mean(abs(rbinom(15000, 1e4, .26) / 1e4 - .25) > 2)
    - wrong: estimate <- mean(abs(rbinom(15000, 1e4, .26) / 1e4 - .25) > 1.96 * sqrt(.1875 / 1e4))

three-delays:
  python:
    - right: estimate = (np.random.gamma(3, 2, 800_000) > 26).mean()
    - right: |
        t = np.random.default_rng().gamma(3, 9, 2000)
        estimate = np.mean((t > 26) * (9 / 2) ** 3 * np.exp(t / 9 - t / 2))
    - noisy: estimate = np.mean(np.random.exponential(2, (3, 1000)).sum(0) > 26)
    - noisy: estimate = np.mean(np.random.exponential(2, (3, 30000)).sum(0) > 26)
    - tripled: estimate = np.mean(-6 * np.log(np.random.rand(10**5)) > 26)
    - wrong: estimate = np.mean(np.random.gamma(4, 2, 10**5) > 26)
  r:
    - right: estimate <- mean(rchisq(8e5, 6) > 26)
    - right: estimate <- mean(pexp(26 - rexp(2e5, .5) - rexp(2e5, .5), .5, lower.tail = FALSE))
    - noisy: m <- 1000; estimate <- mean(rexp(m, .5) + rexp(m, .5) + rexp(m, .5) > 26)
    - rate: estimate <- mean(rgamma(5e4, 3, 2) > 26)

two-downloads:
  python:
    - right: estimate = np.percentile(np.random.standard_exponential((15000, 2)).max(1), 95)
    - right: |
        r = random.Random("seed")
        waits = sorted(max(r.expovariate(1), r.expovariate(1)) for _ in range(12000))
        estimate = waits[int(0.95 * len(waits))]
    - added: estimate = np.quantile(np.random.gamma(2, size=15000), 0.95)
    - wrong: estimate = np.percentile(np.random.exponential(size=(15000, 2)).max(1), 0.95)
  r:
    - right: estimate <- sort(-log(1 - sqrt(runif(2e4))))[19000]
    - right: estimate <- quantile(rexp(2e4, 2) + rexp(2e4), probs = .95, type = 1)
    - wrong: estimate <- quantile(max(rexp(2e4), rexp(2e4)), .95)
    - wrong: estimate <- quantile(pmin(rexp(2e4), rexp(2e4)), .95)

plan-a-coverage-study:
  python:
    - right: estimate = np.mean(abs(np.random.standard_t(4, 38416)) < 1.96)
    - right: |
        def main(reps=40_000):
            x = np.random.randn(5, reps)
            half = 1.96 * np.sqrt(x.var(0, ddof=1) / 5)
            return np.mean((x.mean(0) - half < 0) & (0 < x.mean(0) + half))
        if __name__ == "__main__":
            estimate = main()
    - noisy: estimate = np.mean(abs(np.random.standard_t(4, 7300)) < 1.96)
    - divisor: x = np.random.randn(5, 38416); estimate = np.mean(abs(x.mean(0)) < 1.96 * x.std(0) / 5**0.5)
    - known_sd: x = np.random.randn(5, 38416); estimate = np.mean(abs(x.mean(0)) < 1.96 * x.std() / 5**0.5)
  r:
    - right: estimate <- mean(rnorm(38416)^2 <= 1.96^2 * rchisq(38416, 4) / 4)
    - right: |
        covers <- function(i) { x <- rnorm(5); abs(sum(x) / 5) <= 1.96 * sqrt(sum((x - sum(x) / 5)^2) / 20) }
        estimate <- mean(sapply(1:38416, covers))
    - known_sd: estimate <- mean(abs(rt(38416, 4)) < qt(.975, 4))
    - wrong: estimate <- mean(rt(38416, 4) < 1.96)

wald-coverage:
  python:
    - right: |
        p = (np.random.random((12000, 60)) < 0.02).mean(axis=1)
        m = 1.96 * np.sqrt(p * (1 - p) / 60)
        estimate = np.logical_and(p - m <= 0.02, 0.02 <= p + m).mean()
    - right: k = np.random.binomial(60, 0.02, 15000); estimate = np.mean((k - 1.2) ** 2 <= 1.96**2 * k * (1 - k / 60))
    - dropped: |
        p = np.random.binomial(60, 0.02, 15000) / 60
        p = p[p.nonzero()]
        estimate = np.mean(abs(p - 0.02) / np.sqrt(p * (1 - p) / 60) < 1.96)
    - wrong: p = np.random.binomial(60, 0.02, 15000) / 60; estimate = np.mean(abs(p - 0.02) < 1.96 * p * (1 - p) / 60)
  r:
    - right: p <- rbinom(15000, 60, .02) / 60; estimate <- mean(abs(p - .02) / sqrt(p * (1 - p) / 60) < qnorm(.975))
    - right: |
        ok <- logical(12000)
        for (i in seq_along(ok)) { p <- sum(runif(60) < .02) / 60; ok[i] <- abs(p - .02) <= 1.96 * sqrt(p * (1 - p) / 60) }
        estimate <- mean(ok)
    - true_se: estimate <- mean(abs(rbinom(15000, 60, .02) - 1.2) < 1.96 * sqrt(60 * .02 * .98))
    - wrong: p <- rbinom(15000, 60, .2) / 60; estimate <- mean(abs(p - .2) <= 1.96 * sqrt(p * (1 - p) / 60))

bus-and-train:
  python:
    - right: |
        ride = lambda low, high, seed: np.random.default_rng(seed).uniform(low, high, 20000)
        estimate = np.mean(ride(10, 40, 1) + ride(15, 32, 2) > 60)
    - right: |
        a, b = map(np.random.default_rng, np.random.SeedSequence(1).spawn(2))
        estimate = np.mean(a.uniform(10, 40, 20000) + b.uniform(15, 32, 20000) > 60)
    - alike: |
        np.random.seed(7); bus = np.random.uniform(10, 40, 20000)
        np.random.seed(7); train = np.random.uniform(15, 32, 20000)
        estimate = np.mean(bus + train > 60)
    - alike: |
        a, b = random.Random(3), random.Random(3)
        estimate = sum(a.uniform(10, 40) + b.uniform(15, 32) > 60 for _ in range(20000)) / 20000
  r:
    - right: |
        ride <- function(low, high, seed) { set.seed(seed); runif(2e4, low, high) }
        estimate <- mean(ride(10, 40, 1) + ride(15, 32, 2) > 60)
    - right: estimate <- mean(1 - punif(60 - runif(1e4, 10, 40), 15, 32))
    - alike: u <- runif(2e4); estimate <- mean(10 + 30 * u + 15 + 17 * u > 60)
    - wrong: estimate <- mean(sample(10:40, 2e4, TRUE) + sample(15:32, 2e4, TRUE) >= 60)

benford-mean:
  python:
    - right: |
        kept = []
        while len(kept) < 5000:
            x = random.uniform(1, 10)
            if random.random() < 1 / x:
                kept.append(x)
        estimate = sum(kept) / len(kept)
    - right: estimate = np.exp(math.log(10) * (np.arange(1000) + np.random.rand(1000)) / 1000).mean()
    - low: x, u = 1 + 9 * np.random.rand(10**5), np.random.rand(10**5); estimate = x[u * 3 / 9 < 1 / (x * np.log(10))].mean()
    - low: x, u = 1 + 9 * np.random.rand(10**4), np.random.rand(10**4); estimate = x[u * 2 / 9 < 1 / (x * np.log(10))].mean()
    - wrong: estimate = np.exp(np.random.rand(10**4)).mean()
  r:
    - right: x <- runif(2e4, 1, 10); estimate <- mean(x[runif(2e4, 0, .5) < 1 / (x * log(10))])
    - right: x <- runif(1e4, 1, 10); estimate <- weighted.mean(x, 1 / x)
    - low: x <- runif(1e5, 1, 10); estimate <- mean(x[runif(1e5) < 1 / (x * log(10)) / (3 * dunif(x, 1, 10))])
    - wrong: estimate <- median(10^runif(1e4))

logarithmic-integral:
  python:
    - right: x, y = np.random.uniform(2, 5, 20000), np.random.uniform(0, 2, 20000); estimate = 6 * np.mean(y < 1 / np.log(x))
    - right: |
        import statistics
        heights = [1 / math.log(2 + 3 * random.random()) for _ in range(5000)]
        estimate, estimate_se = 3 * statistics.fmean(heights), statistics.stdev(heights)
    - wrong: x, y = np.random.uniform(2, 5, 20000), np.random.rand(20000); estimate = 3 * np.mean(y < 1 / np.log(x))
    - wrong: estimate = 3 * np.mean(1 / np.log10(np.random.uniform(2, 5, 5000)))
  r:
    - right: u <- runif(2000); f <- \(x) 1 / log(x); estimate <- 1.5 * mean(f(2 + 3 * u) + f(5 - 3 * u))
    - right: estimate <- integrate(\(x) 1 / log(x), 2, 5)$value
    - no_width: estimate <- sum(log(runif(5000, 2, 5))^-1) / 5000
    - wrong: estimate <- 3 / mean(log(runif(5000, 2, 5)))

option-on-a-budget:
  python:
    - right: |
        s = np.random.lognormal(0, 0.5, 10_000)
        put = np.clip(1 - s, 0, None)  # by put-call parity
        fit = np.polyfit(s, put, 1)
        rest = put - fit[0] * (s - math.exp(1 / 8))
        estimate, estimate_se = rest.mean() + math.exp(1 / 8) - 1, rest.std() / 100
    - right: |
        rng = np.random.default_rng(1)
        z = rng.normal(1.2, 1, 10_000)
        w = np.maximum(np.exp(z / 2) - 1, 0) * np.exp(0.72 - 1.2 * z)
        estimate, estimate_se = w.mean(), w.std() / 100
    - noisy: |
        pay = [max(math.exp(random.gauss(0, 0.5)) - 1, 0) for _ in range(2000)]
        estimate, estimate_se = np.mean(pay), np.std(pay) / 2000**0.5
    - wrong: |
        s = np.random.lognormal(0, 0.5, 10_000)
        pay = np.maximum(s - 1, 0)
        estimate, estimate_se = np.mean(pay - 0.77 * (s - math.exp(1 / 8))), pay.std() / 100
    - unmarked: estimate = np.maximum(np.random.lognormal(0, 0.5, 10_000) - 1, 0).mean()
  r:
    - right: |
        s <- rlnorm(1e4, 0, .5); x <- s - exp(1 / 8)
        fit <- lm(pmax(s - 1, 0) ~ x)
        estimate <- coef(fit)[1]; estimate_se <- sigma(fit) / 100
    - right: |
        z <- qnorm((1:500 - matrix(runif(1e4), 500)) / 500)
        means <- colMeans(pmax(exp(z / 2) - 1, 0))
        estimate <- mean(means); estimate_se <- sd(means) / sqrt(20)
    - rough_mean: s <- exp(rnorm(1e4) / 2); v <- pmax(s - 1, 0) - .774 * (s - 1); estimate <- mean(v); estimate_se <- sd(v) / 100
    - wrong: v <- pmax(stats::rlnorm(1e5, 0, .5) - 1, 0); estimate <- mean(v); estimate_se <- sd(v) / sqrt(1e5)

wet-days:
  python:
    - right: |
        flips = np.random.rand(1200, 365) < [0.5] + [0.1] * 364
        estimate = (flips.cumsum(1) % 2).mean(1).std()
    - right: |
        def year():
            wet, days = random.random() < 0.5, 0
            for _ in range(365):
                days += wet
                wet ^= random.random() > 0.9
            return days / 365
        estimate = math.sqrt(np.mean([(year() - 0.5) ** 2 for _ in range(1000)]))
    - independent: estimate = np.std(np.random.binomial(365, 0.5, 2000) / 365)
    - wrong: estimate = ((np.random.rand(1200, 365) < 0.1).cumsum(1) % 2).mean(1).var() * 10
  r:
    - right: estimate <- sd(replicate(1200, mean(cumsum(runif(365) < c(.5, rep(.1, 364))) %% 2)))
    - right: estimate <- sd(replicate(1200, mean(rep(rep(0:1, 50), rgeom(100, .1) + 1)[1:365])))
    - divided: x <- replicate(1000, mean(cumsum(runif(365) < .1) %% 2)); estimate <- sd(x) / sqrt(length(x))
    - wrong: estimate <- sd(replicate(1200, mean(cumsum(runif(365) < .2) %% 2)))

mse-of-the-maximum:
  python:
    - right: t = 10 * np.random.rand(15000) ** (1 / 8); estimate = t.var() + (t.mean() - 10) ** 2
    - right: estimate = sum((10 - max(random.uniform(0, 10) for i in range(8))) ** 2 for j in range(10000)) / 10000
    - variance: estimate = np.var(10 * np.random.beta(8, 1, 15000))
    - wrong: estimate = np.mean((np.random.uniform(0, 10, (15000, 8)).max(axis=0) - 10) ** 2)
  r:
    - right: estimate <- mean((10 - 10 * rbeta(15000, 8, 1))^2)
    - right: estimate <- crossprod(do.call(pmax, as.data.frame(matrix(runif(12e4, 0, 10), ncol = 8))) - 10) / 15000
    - bias: estimate <- (mean(10 * rbeta(15000, 8, 1)) - 10)^2
    - wrong: estimate <- mean(abs(10 * rbeta(15000, 8, 1) * 9 / 8 - 10))

median-bill:
  given:
    python: bills = [42, 48, 55, 61, 74, 90, 112, 125, 138, 150, 165]
    r: bills <- c(42, 48, 55, 61, 74, 90, 112, 125, 138, 150, 165)
  python:
    - right: estimate = np.std([sorted(random.choices(bills, k=11))[5] for _ in range(3000)])
    - right: estimate = np.sort(np.array(bills)[np.random.randint(11, size=(3000, 11))])[:, 5].std()
    - nothing: estimate = np.std([sorted(random.sample(bills, 11))[5] for _ in range(500)])
    - nothing: estimate = np.median(np.random.choice(bills, (3000, 11)), 1).std() / 3000**0.5
  r:
    - right: estimate <- sd(apply(matrix(sample(bills, 22000, TRUE), 11), 2, median))
    - right: estimate <- sqrt(var(bills[ceiling(11 * rbeta(3000, 6, 6))]))
    - of_mean: estimate <- sd(colMeans(matrix(sample(bills, 33000, TRUE), 11)))
    - wrong: estimate <- var(bills[ceiling(11 * rbeta(3000, 6, 6))])

paired-typists:
  given:
    python: d = np.array([3, -1, 5, 2, -3, 4, -2, 2])
    r: d <- c(3, -1, 5, 2, -3, 4, -2, 2)
  python:
    - right: estimate = np.mean(abs(np.where(np.random.rand(12000, 8) < 0.5, d, -d).mean(1)) >= d.mean())
    - right: estimate = 2 * np.mean((2 * np.random.randint(2, size=(50000, 8)) - 1) @ d >= 10)
    - ties: estimate = np.mean(abs(np.sign(np.random.randn(12000, 8)) @ d) > 10)
    - wrong: estimate = np.mean(abs(np.random.choice(d, (12000, 8)).sum(1)) >= 10)
  r:
    - right: estimate <- mean(replicate(10000, abs(sum(d * sample(c(-1, 1), 8, TRUE))) >= 10))
    - right: estimate <- mean(abs(as.matrix(expand.grid(rep(list(c(-1, 1)), 8))) %*% d) >= 10)
    - one_side: estimate <- mean(colSums(d * matrix(sign(rnorm(96000)), 8)) >= 10)
    - wrong: estimate <- mean(replicate(2000, abs(sum(sample(d))) >= 10))

power-with-failed-fits:
  python:
    - right: |
        def rejects():
            a, c = random.binomialvariate(30, 0.35), random.binomialvariate(30, 0.05)
            try:
                return abs(math.log(a * (30 - c) / (30 - a) / c)) > 1.96 * math.sqrt(30 / a / (30 - a) + 30 / c / (30 - c))
            except (ZeroDivisionError, ValueError):
                return False
        estimate = sum(rejects() for _ in range(10000)) / 10000
    - right: |
        a, c = np.random.binomial(30, 0.35, 20000), np.random.binomial(30, 0.05, 20000)
        z = np.log(a * (30 - c) / ((30 - a) * c)) / np.sqrt(1 / a + 1 / (30 - a) + 1 / c + 1 / (30 - c))
        estimate = np.mean(np.abs(z) > 1.96)
    - rejected: |
        a, c = np.random.binomial(30, 0.35, 20000), np.random.binomial(30, 0.05, 20000)
        z = np.log(a * (30 - c) / ((30 - a) * c)) / np.sqrt(1 / a + 1 / (30 - a) + 1 / c + 1 / (30 - c))
        estimate = np.mean(~(np.abs(z) <= 1.96))
    - wrong: |
        a, c = np.random.binomial(30, 0.35, 20000), np.random.binomial(30, 0.05, 20000)
        estimate = np.mean(np.abs(np.log(a * (30 - c) / ((30 - a) * c))) > 1.96 * (1 / a + 1 / (30 - a) + 1 / c + 1 / (30 - c)))
  r:
    - right: |
        a <- rbinom(2e4, 30, .35); c <- rbinom(2e4, 30, .05); b <- 30 - a; d <- 30 - c
        estimate <- mean(ifelse(a * b * c * d == 0, FALSE, abs(log(a * d / b / c)) > 1.96 * sqrt(1 / a + 1 / b + 1 / c + 1 / d)))
    - right: |
        p <- rbinom(2e4, 30, .35) / 30; q <- rbinom(2e4, 30, .05) / 30
        estimate <- length(which((qlogis(p) - qlogis(q))^2 * 30 / (1 / p / (1 - p) + 1 / q / (1 - q)) > 1.96^2)) / 2e4
    - dropped: |
        p <- rbinom(2e4, 30, .35) / 30; q <- rbinom(2e4, 30, .05) / 30
        estimate <- mean((qlogis(p) - qlogis(q))^2 * 30 / (1 / p / (1 - p) + 1 / q / (1 - q)) > 1.96^2, na.rm = TRUE)
    - wrong: |
        p <- rbinom(2e4, 30, .35) / 30; q <- rbinom(2e4, 30, .05) / 30
        estimate <- mean(abs(p - q) > 1.96 * sqrt((p * (1 - p) + q * (1 - q)) / 30))
