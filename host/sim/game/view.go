package game

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/sim/terrain"
)

// sky holds this process's overrides of time and weather; "" is the game's own.
type sky struct{ time, weather string }

const weathers = "Clear Twilight_Clear Misty Darklands_dark Heath_clear DeepForest_Mist GDKing Rain LightRain ThunderStorm Eikthyr SwampRain Snow SnowStorm Twilight_Snow"

func (g *game) setTime(fraction float64) string {
	if g.effect("time %g", float32(fraction)); fraction < 0 {
		g.sky.time = ""
		return "OK: local debug time of day reset"
	}
	g.sky.time = fixed(3, min(fraction, 1))
	return "OK: local debug time of day set to " + g.sky.time
}

func (g *game) setWeather(name string) (reply string, ok bool) {
	known, found := match(strings.Fields(weathers), name, false)
	if !found && name != "reset" {
		return "ERROR: Environment not found: " + name, false
	}
	g.effect("weather %s", name)
	if g.sky.weather = known; !found {
		return "OK: local debug environment reset", true
	}
	return "OK: local debug environment set to " + known, true
}

func setTimeOfDay(c *call) {
	var fraction float64
	if c.require(c.read(c.locale(), 0, &fraction)) {
		c.print("%s", c.setTime(fraction))
	}
}

func setEnvironment(c *call) {
	reply, _ := c.setWeather(c.args[0])
	c.print("%s", reply)
}

func overrideSky(c *call) {
	fraction, keepTime := 0.0, c.args[0] == "keep"
	if !keepTime && !c.numbers(0, &fraction) {
		return
	}
	c.gated(func() {
		var replies []string
		if !keepTime {
			replies = append(replies, c.setTime(fraction))
		}
		if c.args[1] != "keep" {
			reply, ok := c.setWeather(c.args[1])
			if replies = append(replies, reply); !ok {
				c.print("%s", reply)
				return
			}
		}
		c.step = func() bool {
			if time.Since(c.began) < c.takes(2) {
				return false
			}
			c.print("OK: ENV current=%s tod=%s transition_ms=%d %s", cmp.Or(c.sky.weather, "Clear"), cmp.Or(c.sky.time, "game"), c.elapsed(), strings.Join(replies, "; "))
			return true
		}
	})
}

func screenshot(c *call) {
	path := cmp.Or(c.word(0), time.Now().Format("20060102-150405"))
	if !strings.HasSuffix(strings.ToLower(path), ".png") {
		path += ".png"
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.saveDir, "valheimCLI", "screenshots", c.world.Name, path)
	}
	c.capture(path)
}

func screenshotPath64(c *call) {
	path, err := base64.RawURLEncoding.DecodeString(c.args[0])
	if c.require(err == nil && filepath.IsAbs(string(path)) && strings.HasSuffix(strings.ToLower(string(path)), ".png")) {
		c.capture(string(path))
	}
}

// capture replies first and writes the file afterwards, as Unity does. A server has no screen and writes none.
func (c *call) capture(path string) {
	const width, height = 320, 180
	scale := 1.0
	if !c.numbers(1, &scale) {
		return
	}
	times := int(min(max(scale, 1), 4))
	c.print("OK: screenshot queued path=%s size=%dx%d", path, width*times, height*times)
	if c.dedicated {
		return
	}
	c.in(max(c.takes(0.3), 2*time.Millisecond), func() {
		var file bytes.Buffer
		c.complain(errors.Join(png.Encode(&file, c.render(width*times, height*times)), os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Bytes(), 0o644)))
	})
}

// render draws a map of the player's surroundings: ground, water, objects and the player.
func (g *game) render(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	if g.player == nil {
		return picture
	}
	centre, metres := g.player.position, 128/float64(width)
	for y := range height {
		for x := range width {
			ground := g.world.Ground(terrain.Vec{X: centre.X + float64(x-width/2)*metres, Z: centre.Z - float64(y-height/2)*metres})
			shade := uint8(min(max(int(ground*2)*4-180, 40), 200))
			picture.SetRGBA(x, y, either(ground < terrain.Water, color.RGBA{30, 70, 130, 255}, color.RGBA{shade / 2, shade + 30, shade / 3, 255}))
		}
	}
	dot := func(at terrain.Vec, c color.RGBA) {
		for i := range 9 {
			picture.SetRGBA(width/2+int((at.X-centre.X)/metres)+i%3-1, height/2-int((at.Z-centre.Z)/metres)+i/3-1, c)
		}
	}
	for _, o := range g.inScene(centre, 80) {
		dot(o.Position, color.RGBA{90, 50, 20, 255})
	}
	dot(centre, color.RGBA{255, 255, 255, 255})
	return picture
}
