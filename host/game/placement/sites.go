package placement

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

const (
	dryHeight   = seaLevel + 1 // above the waves
	siteSamples = 5            // a site is a square of 5 x 5 samples,
	siteSpacing = 2            // 2 m apart,
	siteHalf    = siteSpacing * (siteSamples - 1) / 2
	siteRise    = 1  // whose heights differ by at most 1 m
	siteGap     = 48 // between sites: beyond a census's default radius
	spawnGap    = 64 // from the spawn, whose stones stand on levelled ground
	moveRadius  = 96 // a client loads two zones in each direction
	homeRadius  = 500

	tileSamples = 16 // the plugin takes 256 samples at once
	tileSpacing = 16
	tileRise    = 2.5 // to a neighbouring sample; steeper ground is not worth a closer look
	worldRadius = 10000
	maxTrips    = 300 // of one search
)

// SiteStep divides both coordinates of every site.
const SiteStep = tileSpacing

var biomes = []string{"Meadows", "BlackForest", "Swamp", "Mountain", "Plains", "Mistlands", "AshLands", "DeepNorth"}

// Sites hands out ground to test on. One serves all actors of a boot, and its
// zero value is ready.
type Sites struct {
	spawn *Point
	given []Point
	grids map[grid][]sample // the generator's answers never change
	taken map[Point]bool    // found blocked. Trees seldom go, and each search would ask about the same ones first
}

// SiteOptions narrow the search.
type SiteOptions struct {
	Near  *Point
	Biome string
	// Player is where a player stands. Without Near, ground that it can be moved to at once comes first.
	Player *Point `decode:"-"`
}

// Find returns dry, level ground that is clear of every earlier site and is not
// blocked. A location may level the ground later, so the point has no height.
func (s *Sites) Find(ctx context.Context, a *console.Actor, opts SiteOptions, blocked func(Point) (bool, error)) (Point, error) {
	biome := slices.IndexFunc(biomes, func(name string) bool {
		return strings.EqualFold(name, strings.NewReplacer(" ", "", "_", "").Replace(opts.Biome))
	})
	find := search{Sites: s, actor: a, blocked: blocked, fits: func(p Point) bool {
		return !s.taken[p] && s.unused(p) && (opts.Near != nil || s.spawn.Distance(p.X, p.Z) >= spawnGap)
	}}
	if biome >= 0 {
		find.biome = biomes[biome]
	} else if opts.Biome != "" {
		return Point{}, fault.New(fault.Invalid, "biome: %q is no biome with dry ground", opts.Biome).WithFix("use one of %s", strings.Join(biomes, ", "))
	}
	if err := s.findSpawn(ctx, a); err != nil {
		return Point{}, err
	}
	var site *Point
	var err error
	find.centre = *cmp.Or(opts.Near, s.spawn)
	// A player that an earlier test has left in the mountains must not draw the next one there.
	if at := opts.Player; at != nil && opts.Near == nil && (biome >= 0 || s.spawn.Distance(at.X, at.Z) < homeRadius) {
		site, err = find.withinMove(ctx, *at)
	}
	if site == nil && err == nil {
		site, err = find.run(ctx, opts.Near == nil || biome >= 0)
	}
	if err != nil {
		return Point{}, err
	}
	s.given = append(s.given, *site)
	return *site, nil
}

// withinMove looks in the zones that a player has loaded, and gives nil if they have no site. It still
// takes the nearest to the centre, so that the sites go round it, and the player seldom ends up amid used ones.
func (s search) withinMove(ctx context.Context, player Point) (*Point, error) {
	fits := s.fits
	s.fits = func(p Point) bool { return player.Distance(p.X, p.Z) <= moveRadius && fits(p) }
	// One tile serves every position in a zone.
	return s.in(ctx, s.tile(Point{X: math.Round(player.X/zoneSize) * zoneSize, Z: math.Round(player.Z/zoneSize) * zoneSize}, tileSpacing))
}

// Gave reports whether a point is one of the sites.
func (s *Sites) Gave(p Point) bool {
	return slices.ContainsFunc(s.given, func(site Point) bool { return site.X == p.X && site.Z == p.Z })
}

func (s *Sites) unused(p Point) bool {
	return !slices.ContainsFunc(s.given, func(site Point) bool { return site.Distance(p.X, p.Z) < siteGap })
}

// findSpawn uses the player's position at the first search as the spawn point. Without a
// player it uses the world's centre, near which the game spawns one.
func (s *Sites) findSpawn(ctx context.Context, a *console.Actor) error {
	if s.spawn != nil {
		return nil
	}
	var at Support
	if !a.Dedicated() {
		var err error
		if at, err = ReadSupport(ctx, a); err != nil && !fault.Is(err, fault.Incomplete) {
			return err
		}
	}
	s.spawn = &Point{X: at.X, Z: at.Z}
	return nil
}

// search narrows from coarse grids to fine ones, nearest to its centre first.
type search struct {
	*Sites
	actor   *console.Actor
	centre  Point
	biome   string
	fits    func(Point) bool
	blocked func(Point) (bool, error) // nil: nothing is
	trips   int
}

func (s *search) run(ctx context.Context, anywhere bool) (*Point, error) {
	grids := []grid{s.tile(s.centre, tileSpacing), s.tile(s.centre, 4*tileSpacing)}
	where := "within 500 m of " + s.centre.String()
	if anywhere {
		grids, where = append(grids, s.worldTiles()...), "in this world"
	}
	for _, g := range grids {
		if site, err := s.in(ctx, g); site != nil || err != nil {
			return site, err
		}
	}
	return nil, fault.New(fault.Refused, "found no unused, dry and level %s %s", strings.TrimSpace(s.biome+" ground"), where).
		WithFix("name another point with near, or use another seed")
}

// tile is the grid around p. Its samples lie on one lattice, so that they are
// whole numbers and searches from nearby points share them.
func (s *search) tile(p Point, spacing float64) grid {
	half := spacing * tileSamples / 2
	origin := func(v float64) float64 {
		return min(max(math.Round(v/spacing)*spacing, half-maxCoordinate), maxCoordinate-half) - half
	}
	return grid{s.actor.World(), origin(p.X), origin(p.Z), spacing, tileSamples}
}

// worldTiles cover the world at the widest spacing that the plugin allows.
func (s *search) worldTiles() []grid {
	const spacing, side = 256, 256 * tileSamples
	var centres []Point
	for i := range 25 {
		centres = append(centres, Point{X: float64(i%5-2) * side, Z: float64(i/5-2) * side})
	}
	slices.SortStableFunc(centres, s.nearer)
	var grids []grid
	for _, c := range centres {
		grids = append(grids, s.tile(c, spacing))
	}
	return grids
}

func (s *search) nearer(a, b Point) int {
	return cmp.Compare(s.centre.Distance(a.X, a.Z), s.centre.Distance(b.X, b.Z))
}

// in looks for a site in a grid; nil when it has none.
func (s *search) in(ctx context.Context, g grid) (*Point, error) {
	samples, err := s.read(ctx, g)
	if err != nil || samples == nil {
		return nil, err
	}
	if g.spacing == siteSpacing {
		byHeight := func(a, b sample) int { return cmp.Compare(a.Height, b.Height) }
		if slices.MaxFunc(samples, byHeight).Height-slices.MinFunc(samples, byHeight).Height > siteRise ||
			slices.ContainsFunc(samples, func(at sample) bool { return !s.suits(at) }) {
			return nil, nil
		}
		middle := samples[len(samples)/2]
		site := Point{X: middle.X, Z: middle.Z}
		if plain, err := s.unblended(ctx, site, middle.Biome); !plain {
			return nil, err
		}
		return &site, nil
	}
	var candidates, tried []Point
	for i, at := range samples {
		if p := (Point{X: at.X, Z: at.Z}); s.suits(at) && (g.spacing > tileSpacing || gentle(samples, i)) && s.fits(p) {
			candidates = append(candidates, p)
		}
	}
	slices.SortStableFunc(candidates, s.nearer)
	for _, p := range candidates {
		closer := grid{g.world, p.X - siteHalf, p.Z - siteHalf, siteSpacing, siteSamples}
		if g.spacing > tileSpacing {
			if slices.ContainsFunc(tried, func(t Point) bool { return t.Distance(p.X, p.Z) < tileSpacing*tileSamples/2 }) {
				continue
			}
			closer, tried = s.tile(p, tileSpacing), append(tried, p)
		} else if s.blocked != nil {
			if blocked, err := s.blocked(p); err != nil {
				return nil, err
			} else if blocked {
				s.taken[p] = true
				continue
			}
		}
		if site, err := s.in(ctx, closer); site != nil || err != nil {
			return site, err
		}
	}
	return nil, nil
}

func (s *search) suits(at sample) bool {
	return at.Height >= dryHeight && math.Hypot(at.X, at.Z) < worldRadius && (s.biome == "" || strings.EqualFold(at.Biome, s.biome))
}

// gentle reports whether a tile's sample is about as high as its neighbours.
func gentle(tile []sample, i int) bool {
	return !slices.ContainsFunc([]int{i - 1, i + 1, i - tileSamples, i + tileSamples}, func(n int) bool {
		adjacent := n >= 0 && n < len(tile) && (tile[n].X == tile[i].X || tile[n].Z == tile[i].Z)
		return adjacent && math.Abs(tile[n].Height-tile[i].Height) > tileRise
	})
}

// read returns nil once the search has used up its trips.
func (s *search) read(ctx context.Context, g grid) ([]sample, error) {
	if samples := s.grids[g]; samples != nil || s.trips == maxTrips {
		return samples, nil
	}
	s.trips++
	samples, err := readGrid(ctx, s.actor, g)
	if s.grids == nil {
		s.grids, s.taken = map[grid][]sample{}, map[Point]bool{}
	}
	s.grids[g] = samples
	return samples, err
}
